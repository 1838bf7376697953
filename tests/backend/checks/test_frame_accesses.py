from textwrap import dedent, indent

from mirls_backend.facets.accesses import Accesses
from tests.support import check, function_of

FRAME = """\
fixedStack:
  - { id: 0, offset: 0, size: 1 }
stack:
  - { id: 0, type: spill-slot, size: 8, alignment: 8 }
  - { id: 1, type: spill-slot, size: 8, alignment: 8 }
  - { id: 2, type: spill-slot, size: 4, alignment: 4 }
  - { id: 3, size: 6, alignment: 8 }
body: |
  bb.0:
    liveins: $r2d, $r3d, $r15d
"""


def framed(body):
    return FRAME + indent(dedent(body).strip("\n"), "    ").replace("    bb.", "  bb.")


def test_accesses_outside_their_object():
    check(
        framed("""
        STG $r2d, %stack.2, 0, $noreg
        ;         ^^^^^^^^ frame-bounds: `%stack.2` has 4 bytes, too few for the 8 of `$r2d`
        ST $r2l, %stack.0, 5, $noreg
        ;                  ^ frame-bounds: writes bytes 5 to 8 of `%stack.0`, which has only 8 bytes
        MVI %stack.0, -1, 0
        ;             ^^ frame-bounds: writes byte -1 of `%stack.0`, which starts at byte 0
        MVC $r3d, 0, 9, %stack.0, 0
        ;               ^^^^^^^^ frame-bounds: reads bytes 0 to 8
        STMG $r2d, $r3d, %stack.1, 0
        ;                ^^^^^^^^ frame-bounds: writes bytes 0 to 15
        """)
    )


def test_accesses_that_cannot_be_shown_to_be_outside():
    check(
        framed("""
        $r4d = LA %stack.3, 6, $noreg
        STC $r2l, %stack.3, 100, $r3d
        $r4d = LG %stack.3, 0, $noreg
        $r4d = LG %fixed-stack.0, 16, $noreg
        Return
        """),
        hints=True,
    )


def test_a_reload_before_or_without_its_spill():
    check(
        framed("""
        $r4d = LG %stack.0, 0, $noreg
        ;         ^^^^^^^^ unstored-slot: no path stores
        STG $r2d, %stack.0, 0, $noreg
        $r4d = LG %stack.0, 0, $noreg
        AGSI %stack.1, 0, 1, implicit-def dead $cc
        ;    ^^^^^^^^ unstored-slot
        $r4l = L %stack.2, 0, $noreg
        ;        ^^^^^^^^ unstored-slot: nothing ever stores
        """)
    )


def test_bytes_are_followed_one_by_one():
    check(
        framed("""
        ST $r2l, %stack.0, 4, $noreg
        ST $r2l, %stack.1, 4, $noreg
        $r4l = L %stack.0, 4, $noreg
        $r4l = L %stack.0, 0, $noreg
        ;        ^^^^^^^^ unstored-slot
        $r4d = LG %stack.1, 0, $noreg
        ;         ^^^^^^^^ partly-stored-slot
        """)
    )


def test_a_store_around_a_loop_reaches_the_reload_on_one_path():
    check(
        framed("""
        STG $r2d, %stack.1, 0, $noreg
        bb.1:
        $r4d = LG %stack.0, 0, $noreg
        ;         ^^^^^^^^ partly-stored-slot
        $r5d = LG %stack.1, 0, $noreg
        STG $r4d, %stack.0, 0, $noreg
        J %bb.1
        """)
    )


def test_other_ways_to_store_a_slot():
    check(
        framed("""
        XC %stack.0, 0, 8, %stack.0, 0, implicit-def dead $cc
        MVC %stack.1, 0, 8, %stack.0, 0
        $r4d = LG %stack.1, 0, $noreg
        $r4d = LA %stack.2, 0, $noreg
        $r4l = L %stack.2, 0, $noreg
        Return
        """),
        hints=True,
    )


def test_after_frame_lowering_memory_operands_name_the_slot():
    lowered = """
        STG $r2d, $r15d, 160, $noreg :: (store (s64) into %stack.0)
        $r4d = LG $r15d, 160, $noreg :: (load (s64) from %stack.0)
        $r4d = LG $r15d, 168, $noreg :: (load (s64) from %stack.1)
        """
    check(framed(lowered + ";                               ^^^^^^^^^^^^^^^^^^^^^^^^^^ unstored-slot"))
    check(framed("\n        STG $r2d, $r15d, 168, $noreg" + lowered))


def test_memory_operands_that_mislead():
    check(
        framed("""
        STG $r2d, %stack.0, 0, $noreg :: (store (s64) into %stack.1)
        ;                                ^^^^^^^^^^^^^^^^^^^^^^^^^^^ memory-operand-mismatch: writes `%stack.0`
        $r4d = LG $r3d, 0, $noreg :: (load (s32))
        ;                            ^^^^^^^^^^^^ memory-operand-mismatch: reads 8 bytes, but
        MVC $r2d, 8, 16, $r3d, 0 :: (load (s128)), (store (s64))
        ;                                          ^^^^^^^^^^^^^ memory-operand-mismatch: writes 16 bytes
        """)
    )


def test_memory_operands_as_llvm_writes_them():
    check(
        framed("""
        STG $r2d, %stack.0, 0, $noreg :: (store (s64) into %stack.0)
        $r4d = LGH %stack.0, 6, $noreg :: (load (s64) from %stack.0)
        AGSI %stack.0, 0, 1, implicit-def dead $cc :: (store (s64) into %stack.0)
        MVC %stack.1, 0, 8, %stack.0, 0 :: (load (s64) from %stack.0), (store (s64) into %stack.1)
        $r4d = LG $r3d, 0, $noreg :: (load unknown-size)
        STE16Y undef $f0h, $r3d, 9000, $noreg :: (store (s16))
        """)
    )


def test_spills_and_reloads_are_told_from_other_accesses():
    function = function_of(
        framed("""
        STG $r2d, %stack.0, 0, $noreg
        $r4d = LG $r15d, 160, $noreg :: (load (s64) from %stack.0)
        $r4d = LGH %stack.0, 6, $noreg
        ST $r2l, %stack.3, 0, $noreg
        ST $r2l, $r3d, 0, $noreg
        """)
    )
    accesses = Accesses.of(function.target)
    assert [
        str(use)
        for line in function.instructions()
        for use in accesses.slot_accesses(function.frame.objects, line)
    ] == [
        "8-byte spill to `%stack.0`",
        "8-byte reload of `%stack.0`",
        "2-byte load of `%stack.0` at offset 6",
        "4-byte store to `%stack.3`",
    ]


def test_an_undefined_value_is_reloaded_without_a_spill():
    check(
        framed("""
        $r4d = IMPLICIT_DEF
        $r4d = LG %stack.0, 0, $noreg
        ;         ^^^^^^^^ partly-stored-slot: nothing ever stores
        """)
    )


def test_an_outlined_prologue_may_hold_the_store():
    check(
        """
        stack: [ { id: 0, type: spill-slot, offset: -8, size: 8, alignment: 8 } ]
        body: |
          bb.0:
            $x5 = PseudoCALLReg target-flags(riscv-call) &outlined
            $x1 = LD $x2, 8 :: (load (s64) from %stack.0)
        """,
        "-mtriple=riscv64",
    )
