import pytest

from tests.backend.targets.systemz.rewrites.support import SLOTS, check_refusal, check_rewrite

LOAD = "$r0d = LG $r2d, 16, $noreg :: (load (s64))"
DEBUG_INFO = """\
  --- |
    define void @f() !dbg !3 { unreachable }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
    !1 = !DIFile(filename: "x.c", directory: "/")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
    !4 = !DILocalVariable(name: "x", scope: !3)
    !5 = !DILocation(line: 7, scope: !3)
  ...
  ---
  name: f
  tracksRegLiveness: true
  stack: [{ id: 0, type: spill-slot, size: 8 }]
  body: |
    bb.0:
      liveins: $r2d
"""


@pytest.mark.parametrize(
    "drawing",
    [
        """
          %0:addr64bit = COPY $r2d
        - %1:vr128bit = VL %0, 4095, $noreg :: (load (s128))
        - VST %1, SPILL(2)
        + MVC %stack.2, 0, 16, %0, 4095 :: (load (s128)), (store (s128) into %stack.2)
        """,
        """
        - $f1s = LE RELOAD(1)
          ; CHECK: stays
          MVGHI $r3d, 0, 1
        - STE killed $f1s, killed $r2d, 8, $noreg :: (store (s32))
        + MVC killed $r2d, 8, 4, %stack.1, 0 :: (store (s32)), (load (s32) from %stack.1)
        """,
        """
        - $r0d = LG $r2d, 16, $noreg :: (load (s64))
        ~ $r1l = LR killed $r2l
        + $r1l = LR $r2l
          ST $r1l, SPILL(1)
        - STG $r0d, SPILL(0)
        + MVC %stack.0, 0, 8, $r2d, 16 :: (load (s64)), (store (s64) into %stack.0)
        """,
        """
        - $r2d = LG killed $r2d, 0, $noreg :: (load (s64))
        - STG $r2d, %stack.2, 8, $noreg
        + MVC %stack.2, 8, 8, killed $r2d, 0 :: (load (s64)), (store (s64) into %stack.2 + 8)
        """,
        """
        - $r0d = LG $r15d, 168, $noreg :: (load (s64) from %stack.0)
          MVHI $r15d, 176, 0
        - STG $r0d, $r3d, 0, $noreg :: (store (s64))
        + MVC $r3d, 0, 8, $r15d, 168 :: (store (s64)), (load (s64) from %stack.0)
        """,
    ],
)
def test_folds(drawing):
    check_rewrite("fold-to-mvc", drawing)


@pytest.mark.parametrize(
    ("between", "reason"),
    [
        ("MVHI $r2d, 20, 0", "the store on line 14 may overwrite the source"),
        ("STG $r3d, $r4d, 0, $noreg", "may overwrite the source"),
        ("STG $r3d, %stack.3, 0, $noreg", "may overwrite the source"),
        ("CallBRASL &g, csr_systemz_elf, implicit-def dead $r14d, DEAD_CC, implicit $fpc", "changes `$r2d`"),
        ('INLINEASM &"", 1', "side effects"),
        ("$r1d = LG $r3d, 0, $noreg :: (load acquire (s64))", "atomic"),
        ("$r2h = IIHF 0", "changes `$r2d`"),
        ("$r1l = LR $r0l", "reads `$r0d` too"),
        ("EH_LABEL <mcsymbol here>", "label"),
        ("$r15d = LGR $r3d", "stack pointer"),
        ("$r1d = NONSENSE", "has an error"),
    ],
)
def test_refuses_for_what_is_in_between(between, reason):
    check_refusal("fold-to-mvc", reason, f"  {LOAD}\n  {between}\n> STG $r0d, SPILL(0)")


@pytest.mark.parametrize(
    ("load", "reason"),
    [
        ("LG $r2d, 0, $noreg :: (volatile load (s64))", "volatile"),
        ("LG $r2d, 0, $noreg :: (load monotonic (s64))", "atomic"),
        ("LG $r2d, 0, $noreg", "no memory operand"),
        ("LG $r2d, 0, $noreg :: (load (s128))", "not of 8 bytes"),
        ("LG $r2d, 0, $noreg :: (load (s64)), (load (s64))", "several"),
        ("LG $r2d, 0, $r3d :: (load (s64))", "index"),
        ("LG $r2d, -1, $noreg :: (load (s64))", "0 to 4095"),
        ("LLGF $r2d, 0, $noreg :: (load (s32))", "not a plain load"),
        ("LG $r2d, 0, $noreg, implicit $r3d :: (load (s64))", "`implicit $r3d` on line 13 would be lost"),
        ("LG $r2d, 0, $noreg, debug-instr-number 1 :: (load (s64))", "debug-instr-number"),
        ("frame-setup LG $r2d, 0, $noreg :: (load (s64))", "prologue"),
    ],
)
def test_refuses_for_the_load(load, reason):
    check_refusal("fold-to-mvc", reason, f"> $r0d = {load}\n> STG $r0d, SPILL(0)")


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [
        (f"> {LOAD}\n> STG $r0d, SPILL(0)\n  Return implicit $r0l", "may still be needed"),
        (f"> {LOAD}\n> STG $r0d, SPILL(0)\n  bb.1:\n  liveins: $r0d", "may still be needed"),
        (f"> {LOAD}\n> ST $r0l, SPILL(1)", "just the 8 bytes"),
        (f"> {LOAD}\n> STG $r0d, %stack.3, 0, $noreg :: (store (s64))", "neither side"),
        (f"  $r1d = LA %stack.0, 0, $noreg\n> {LOAD}\n> STG $r0d, SPILL(0)", "overlap in part"),
        ("> $r0d = LG %stack.2, 0, $noreg\n> STG $r0d, %stack.2, 7, $noreg", "overlap in part"),
        ("> $r1d = LG RELOAD(0)\n> STG $r1d, $r1d, 0, $noreg :: (store (s64))", "more than once"),
        ("> %0:gr64bit = LG RELOAD(0)\n> STG %0, %stack.2, 0, $noreg\n  $r2d = COPY %0", "reads `%0` too"),
        ("> $r0d = LG RELOAD(0)\n  BUNDLE {\n  STG $r0d, %stack.2, 0, $noreg\n  }", "bundle"),
        (
            "> %0:gr64bit = LG RELOAD(0)\n  CallBRASL &g, csr_systemz_elf\n> STG %0, %stack.2, 0, $noreg",
            "the call",
        ),
    ],
)
def test_refuses(drawing, reason):
    check_refusal("fold-to-mvc", reason, drawing)


def test_without_tracked_liveness_only_a_kill_frees_the_register():
    header = f"tracksRegLiveness: false\n{SLOTS}"
    check_refusal("fold-to-mvc", "may still be needed", f"> {LOAD}\n> STG $r0d, SPILL(0)", header)
    mvc = "MVC %stack.0, 0, 8, $r2d, 16 :: (load (s64)), (store (s64) into %stack.0)"
    check_rewrite("fold-to-mvc", f"- {LOAD}\n- STG killed $r0d, SPILL(0)\n+ {mvc}", header)


def test_keeps_the_debug_location():
    check_rewrite(
        "fold-to-mvc",
        DEBUG_INFO
        + "-     $r0d = LG $r2d, 0, $noreg, debug-location !5 :: (load (s64))\n"
        + "-     STG $r0d, SPILL(0)\n"
        + "+     MVC %stack.0, 0, 8, $r2d, 0, debug-location !5 :: (load (s64)), (store (s64) into %stack.0)\n"
        + "      Return",
    )


def test_refuses_when_a_later_debug_value_names_the_register():
    lines = f">     {LOAD}\n>     STG killed $r0d, SPILL(0)\n      DBG_VALUE $r0l, $noreg, !4, !DIExpression(), debug-location !5"
    check_refusal("fold-to-mvc", "`DBG_VALUE`", DEBUG_INFO + lines)
