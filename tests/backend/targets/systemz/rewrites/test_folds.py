import pytest

from tests.backend.targets.systemz.rewrites.support import SLOTS, Z10, check_refusal, check_rewrite


@pytest.mark.parametrize(
    ("reload", "reader", "folded"),
    [
        ("$r0d = LG RELOAD(0)", "$r2d = nsw SGR $r2d, $r0d, DEAD_CC", "$r2d = nsw SG $r2d, %stack.0, 0, $noreg, DEAD_CC :: (load (s64) from %stack.0)"),
        ("$r0l = L RELOAD(1)", "$r2l = NRK $r0l, $r2l, CC", "$r2l = N $r2l, %stack.1, 0, $noreg, CC :: (load (s32) from %stack.1)"),
        ("$r0d = LG RELOAD(0)", "$r0d = LGHR $r0d", "$r0d = LGH %stack.0, 6, $noreg :: (load (s16) from %stack.0 + 6)"),
        ("$r0q = L128 RELOAD(2)", "$r2d = LGFR $r1l", "$r2d = LGF %stack.2, 12, $noreg :: (load (s32) from %stack.2 + 12)"),
        ("$r0d = LG RELOAD(0)", "$r2l = LLCRMux $r0h", "$r2l = LLCMux %stack.0, 3, $noreg :: (load (s8) from %stack.0 + 3)"),
        ("$f1d = LD RELOAD(0)", "$r2d = LGDR $f1d", "$r2d = LG RELOAD(0)"),
        ("$r0d = LG RELOAD(0)", "CLGFI $r0d, 65535, CC", "CLGHSI %stack.0, 0, 65535, CC :: (load (s64) from %stack.0)"),
        ("$f1d = LD RELOAD(0)", "$f0d = WFMADB $f1d, $f2d, $f0d, implicit $fpc", "$f0d = MADB $f0d, $f2d, %stack.0, 0, $noreg, implicit $fpc :: (load (s64) from %stack.0)"),
        ("$r0l = LY $r15d, 5000, $noreg :: (load (s32) from %stack.1)", "$r2l = AR $r2l, $r0l, CC", "$r2l = AY $r2l, $r15d, 5000, $noreg, CC :: (load (s32) from %stack.1)"),
    ],
)  # fmt: skip
def test_folds_a_reload(reload, reader, folded):
    check_rewrite("fold-reload", f"- {reload}\n- {reader}\n+ {folded}")


@pytest.mark.parametrize(
    "drawing",
    [
        """
        - $r0l = L RELOAD(1)
        - CLR $r0l, $r2l, CC
        + CL $r2l, %stack.1, 0, $noreg, CC :: (load (s32) from %stack.1)
        ~ $r3d = LOCGHI $r3d, 1, 14, 12, implicit $cc
        + $r3d = LOCGHI $r3d, 1, 14, 10, implicit $cc
        ~ CondTrap 14, 2, implicit $cc
        + CondTrap 14, 4, implicit $cc
        """,
        """
          CGHI $r3d, 0, CC
        - $r0d = LG RELOAD(0)
        - $r2d = SELGR $r0d, $r2d, 14, 8, implicit $cc
        + $r2d = LOCG $r2d, %stack.0, 0, 14, 6, implicit $cc :: (load (s64) from %stack.0)
        """,
        """
          registers:
        ~   - { id: 0, class: vr64bit }
        +   - { id: 0, class: fp64bit }
          stack: [{ id: 0, type: spill-slot, size: 8, alignment: 8 }]
          body: |
            bb.0:
              liveins: $f0d
        ~     %0:vr64bit = COPY $f0d
        +     %0:fp64bit = COPY $f0d
        -     %1:vr64bit = VL64 RELOAD(0)
        -     %2:vr64bit = WFADB %1, %0, implicit $fpc
        +     %2:fp64bit = ADB %0, %stack.0, 0, $noreg, DEAD_CC, implicit $fpc :: (load (s64) from %stack.0)
              Return
        """,
    ],
)
def test_adapts_what_surrounds_a_folded_reload(drawing):
    check_rewrite("fold-reload", drawing)


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("> $r2d = LPGR $r0d, CC", "no form that reads memory"),
        ("> $r2d = SGRK $r0d, $r2d, CC", "only for the last input"),
        ("> $r0d = AGR $r0d, $r2d, CC", "overwrites `$r2d`"),
        ("> $r2d = AGRK $r0d, $r0d, CC", "overwrites"),
        ("> $r2h = SELRMux $r2h, $r0l, 14, 8, implicit undef $cc", "high word"),
        ("> CGFR $r0d, $r2l, CC", "only for the last input"),
        ("> CLGFI $r0d, 65536, CC", "0 to 65535"),
        ("> CGR $r0d, $r2d, CC\n  $r2d = ALCGR $r2d, $r3d, CC, implicit $cc", "no mask to mirror"),
        ("> CGR $r0d, $r2d, CC\n  bb.1:\n  liveins: $cc", "another block"),
        ("> $r0l = LLCR $r0l\n  Return implicit $r0d", "may still be needed"),
        ("> $r2q = DLGR $r2q, $r0d, implicit $r0d", "more than once"),
        ("  MVI %stack.0, 7, 0\n> $r2d = AGR $r2d, $r0d, CC", "may overwrite"),
    ],
)
def test_refuses_to_fold_a_reload(rest, reason):
    check_refusal("fold-reload", reason, f"> $r0d = LG RELOAD(0)\n{rest}")


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [
        ("> $r2l = L RELOAD(1)\n> $r3d = AGR $r3d, $r2d, CC", "than was reloaded"),
        ("> $f1d = LD RELOAD(0)\n> $f20d = WFSQDB $f1d, implicit $fpc", "cannot name `$f20d`"),
        ("> $f1d = LD RELOAD(0)\n> $f1d = WFMSDB $f0d, $f2d, $f1d, implicit $fpc", "accumulator"),
        ("  CR $r2l, $r3l, CC\n> $f1d = LD RELOAD(0)\n> $f0d = WFSDB $f0d, $f1d, implicit $fpc\n  $r2l = IPM implicit $cc", "condition code"),
        ("> $f1d = LDY $r15d, 5000, $noreg :: (load (s64) from %stack.0)\n> $f0d = MDBR $f0d, $f1d, implicit $fpc", "cannot hold"),
    ],
)  # fmt: skip
def test_refuses_to_fold_other_reloads(drawing, reason):
    check_refusal("fold-reload", reason, drawing)


@pytest.mark.parametrize(
    "drawing",
    [
        "- $r0d = LGHI -32768\n- STG $r0d, SPILL(0)\n+ MVGHI %stack.0, 0, -32768 :: (store (s64) into %stack.0)",
        "- $r0h = LHIMux 9\n- STMux $r0h, SPILL(1)\n+ MVHI %stack.1, 0, 9 :: (store (s32) into %stack.1)",
        "- $r0d = LGDR $f2d\n~ $f1d = LDR killed $f2d\n+ $f1d = LDR $f2d\n- STG $r0d, SPILL(0)\n+ STD $f2d, SPILL(0)",
        """
        - %0:gr32bit = L RELOAD(1)
        - %1:gr32bit = nsw AHIK %0, -128, CC
        - ST %1, SPILL(1)
        + nsw ASI %stack.1, 0, -128, CC :: (load store (s32) on %stack.1)
          $r2l = IPM implicit $cc
        """,
        """
        - %0:gr64bit = LG RELOAD(0)
        - %0:gr64bit = SLGFI %0, 128, DEAD_CC
        - STG %0, SPILL(0)
        + ALGSI %stack.0, 0, -128, DEAD_CC :: (load store (s64) on %stack.0)
        """,
        """
        - $r1d = LG RELOAD(0)
        - $r0d = LA $r1d, 8, $noreg
        - STG $r0d, SPILL(0)
        + AGSI %stack.0, 0, 8, DEAD_CC :: (load store (s64) on %stack.0)
        """,
    ],
)
def test_folds_a_spill(drawing):
    check_rewrite("fold-spill", drawing)


@pytest.mark.parametrize(
    ("addition", "reason"),
    [
        ("> $r1d = AGHI $r1d, -129, CC", "-128 to 127"),
        ("> $r1d = ALGFI $r1d, 4294967295, CC", "-128 to 127"),
        ("> $r1d = LA $r1d, 1, $r2d", "only constants"),
        ("> $r1d = LA $r1d, 1, $noreg", "condition code"),
        ("> $r1d = SLGFI $r1d, 0, CC", "condition code"),
        ("> $r1d = AGHI $r1d, 1, DEAD_CC\n  CR $r2l, $r3l, CC", "condition code"),
        ("> $r1d = AGHI $r1d, 1, CC\n  MVGHI %stack.0, 0, 1", "may overwrite"),
    ],
)
def test_refuses_an_addition_in_the_slot(addition, reason):
    drawing = f"  CR $r2l, $r3l, CC\n> $r1d = LG RELOAD(0)\n{addition}\n> STG $r1d, SPILL(0)\n  $r2l = IPM implicit $cc"
    check_refusal("fold-spill", reason, drawing)


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [
        ("> $f1d = LDGR $r2d\n  $r2l = LHI 0\n> STD $f1d, SPILL(0)", "changes `$r2d`"),
        ("> $r0d = LGHI 1\n> ST $r0l, SPILL(1)", "just the result"),
        ("> $r0d = LGHI 40000\n> STG $r0d, SPILL(0)", "-32768 to 32767"),
    ],
)
def test_refuses_to_fold_a_spill(drawing, reason):
    check_refusal("fold-spill", reason, drawing)


@pytest.mark.parametrize(
    "drawing",
    [
        """
        - CLGR $r2d, $r3d, CC
        ~ $r0d = LGR killed $r3d
        + $r0d = LGR $r3d
        - BRC 14, 10, %bb.1, implicit killed $cc
        + CLGRJ $r2d, $r3d, 10, %bb.1, DEAD_CC
          bb.1:
        """,
        "- CGHI $r2d, 127, CC\n- CondReturn 14, 6, implicit $cc, implicit $r3d\n+ CGIBReturn $r2d, 127, 6, implicit $r3d\n  Return",
        "- CLFI $r2l, 255, CC\n- CondTrap 14, 2, implicit $cc\n+ CLFIT $r2l, 255, 2",
        "- CR $r2l, $r3l, CC\n- CallBCR 14, 8, $r4d, csr_systemz_elf, implicit $cc\n+ CRBCall $r2l, $r3l, 8, $r4d, csr_systemz_elf",
        "- CLG $r2d, $r3d, -8, $noreg, CC :: (load (s64))\n- CondTrap 14, 4, implicit $cc\n+ CLGT $r2d, $r3d, -8, 4",
    ],
)
def test_fuses(drawing):
    check_rewrite("fuse-compare", drawing)


@pytest.mark.parametrize(
    ("compare", "reason"),
    [
        ("> CGHI $r2d, -129, CC", "-128 to 127"),
        ("> CLFIMux $r2l, 1, CC", "high word"),
        ("> CGFR $r2d, $r3l, CC", "no fused form"),
        ("> CGR $r2d, $r3d, CC\n  $r3l = LHI 0", "changes `$r3d`"),
        ("> CGR $r2d, $r3d, CC\n  $r0l = IPM implicit $cc", "tests the condition code too"),
        ("> CGR $r2d, $r3d, CC\n  CallBRASL &g, CustomRegMask($r2l,$r2h,$r3l,$r3h)", "changes before"),
        ("> CL $r2l, $r3d, 0, $r4d, CC :: (load (s32))", "cannot name the address"),
    ],
)
def test_refuses_to_fuse(compare, reason):
    check_refusal("fuse-compare", reason, f"{compare}\n> CondTrap 14, 4, implicit $cc")


def test_refuses_to_fuse_when_a_successor_tests_the_compare():
    drawing = "> CR $r2l, $r3l, CC\n> BRC 14, 4, %bb.1, implicit $cc\n  bb.1:\n  liveins: $cc"
    check_refusal("fuse-compare", "another block", drawing)


def test_refuses_an_opcode_that_the_cpu_lacks():
    drawing = "> CL $r2l, $r3d, 0, $noreg, CC :: (load (s32))\n> CondTrap 14, 4, implicit $cc"
    check_refusal("fuse-compare", "which the CPU lacks", drawing, SLOTS, Z10)
