import pytest

from mirls_backend.facets.immediates import Immediates
from tests.support import check, function_of

FLAGS = "-mtriple=mips64 -mcpu=mips64r5 -mattr=+msa"


def test_bit_fields_are_held_to_what_the_verifier_takes():
    check(
        """
        liveins: $a0_64
        $v0 = EXT $a0, 16, 16
        $v0 = EXT $a0, 17, 16
        ;                  ^^ mips-bit-field: bits 17 to 32, but that of `EXT` stops at bit 31
        $v0 = EXT $a0, 32, 1
        ;              ^^ invalid-immediate: from 0 to 31
        $v0 = EXT $a0, $a0, 1
        ;              ^^^ mips-bit-field: must be an immediate
        $v0_64 = DEXTM $a0_64, 0, 32
        ;                         ^^ invalid-immediate: from 33 to 64
        $v0_64 = DINSM $a0_64, 4, 8, $v0_64
        ;                         ^ mips-bit-field: must reach bit 32
        """,
        FLAGS,
    )


def test_the_widest_bit_fields_are_accepted():
    check(
        """
        liveins: $a0_64
        $v0_64 = DEXT $a0_64, 31, 32
        $v0_64 = DEXTM $a0_64, 0, 64
        $v0_64 = DEXTU $a0_64, 63, 1
        $v0_64 = DINSM $a0_64, 31, 2, $v0_64
        $v0_64 = DINSU $a0_64, 32, 32, $v0_64
        """,
        FLAGS,
    )


def test_a_jump_needs_a_barrier_if_the_function_guards_jumps():
    check(
        """
        liveins: $t9
        JR $t9
        ;^ mips-unguarded-jump: no hazard barrier
        """,
        "-mtriple=mips -mcpu=mips32r2 -mattr=+use-indirect-jump-hazard",
    )


def test_a_jump_needs_no_barrier_otherwise():
    check(
        """
        liveins: $t9
        JR $t9
        """,
        "-mtriple=mips -mcpu=mips32r2",
    )


def test_what_the_compiler_writes_is_in_range():
    check(
        """
        liveins: $a0_64, $w0, $d0_64
        $v0_64 = LUi64 -1
        $v0_64 = ORi64 $v0_64, -32768
        $v0_64 = LWu $a0_64, 32000
        $v0 = ADDiu $zero, 65535
        $w1 = CEQI_B $w0, -16
        $w1 = ANDI_B $w0, -1
        FCMP_D64 $d0_64, $d0_64, 18, implicit-def $fcc0
        """,
        FLAGS,
    )


def test_immediates_and_offsets_out_of_range():
    check(
        """
        liveins: $a0_64, $w0
        $v0 = ADDiu $a0, 32768
        ;                ^^^^^ immediate-range: from -32768 to 32767
        $v0 = ANDi $a0, -1
        ;               ^^ immediate-range: from 0 to 65535
        $w1 = LD_H $a0_64, 3
        ;                  ^ immediate-range: (displacement) of `LD_H` must be a multiple of 2 from -1024 to 1022
        $w1 = SPLATI_W $w0, 4
        ;                   ^ immediate-range: (element index)
        """,
        FLAGS,
    )


def test_a_spill_must_fit_its_slot():
    check(
        """
        stack:
          - { id: 0, type: spill-slot, size: 4, alignment: 4 }
        body: |
          bb.0:
            liveins: $a0_64
            SWL $a0, %stack.0, 3
            SD $a0_64, %stack.0, 0
            ;          ^^^^^^^^ frame-bounds: too few for the 8 of `$a0_64`
        """,
        FLAGS,
    )


@pytest.mark.parametrize(
    ("line", "index", "meaning"),
    [
        ("$v0 = ExtractElementF64_64 undef $d0_64, 1", 2, "the high word"),
        ("FCMP_S32 undef $f0, undef $f1, 4, implicit-def $fcc0", 2, "less"),
    ],
)
def test_meanings(line, index, meaning):
    function = function_of(line, FLAGS)
    assert Immediates.of(function.target).meaning(function, next(function.instructions()), index) == meaning
