import pytest

from mirls_backend.facets.immediates import Immediates
from tests.support import check, function_of

FLAGS = "-mtriple=powerpc64le-linux-gnu -mcpu=pwr10"


def test_immediates_and_offsets_out_of_range():
    check(
        """
        liveins: $x3
        $x4 = LI8 40000
        $x4 = XORIS8 $x3, -32768
        $x4 = ADDI8 $x3, 40000
        ;                ^^^^^ immediate-range: from -32768 to 32767
        $x4 = LD 6, $x3
        ;        ^ immediate-range: (displacement) of `LD` must be a multiple of 4
        """,
        FLAGS,
    )


def test_only_a_known_high_half_excuses_a_wide_low_half():
    check(
        """
        $x4 = LIS8 1
        $x4 = ORI8 $x4, 100048
        $x4 = ORI8 $x4, 131073
        ;               ^^^^^^ immediate-range: it would be encoded as 1
        """,
        FLAGS,
    )


def test_a_predicate_must_be_one():
    check(
        """
        liveins: $cr0
        BCCLR 77, $cr0, implicit $lr, implicit $rm
        ;     ^^ immediate-range: must be a predicate
        """,
        FLAGS,
    )


def test_frame_accesses():
    check(
        """
        stack:
          - { id: 0, type: spill-slot, size: 8, alignment: 8 }
        body: |
          bb.0:
            liveins: $x3, $v2
            $x4 = LD 0, %stack.0
            ;           ^^^^^^^^ unstored-slot: `%stack.0`
            STW $r3, 8, %stack.0
            ;        ^ frame-bounds: writes bytes 8 to 11
            STXV $v2, 0, $x3 :: (store (s64))
            ;                   ^^^^^^^^^^^^^ memory-operand-mismatch: writes 16 bytes
        """,
        FLAGS,
    )


@pytest.mark.parametrize(
    ("line", "index", "meaning"),
    [
        ("BCCLR 76, undef $cr0, implicit $lr, implicit $rm", 0, "equal"),
        ("BCCLR 39, undef $cr0, implicit $lr, implicit $rm", 0, "less or equal, likely"),
        ("$r3 = RLWINM undef $r3, 0, 24, 31", 3, "the mask `0x000000ff`: bits 24 to 31, from the top"),
        ("$r3 = RLWINM undef $r3, 0, 28, 3", 4, "the mask `0xf000000f`: bits 28 to 3, from the top"),
        ("$x3 = RLDIC undef $x3, 4, 32", 3, "the mask `0x00000000fffffff0`: bits 32 to 59, from the top"),
        ("$x3 = RLDICR undef $x3, 8, 55", 3, "the mask `0xffffffffffffff00`: bits 0 to 55, from the top"),
        ("$r3 = RLWINM undef $r3, 0, 32, 31", 3, ""),
    ],
)
def test_meanings(line, index, meaning):
    function = function_of(line, FLAGS)
    assert Immediates.of(function.target).meaning(function, next(function.instructions()), index) == meaning
