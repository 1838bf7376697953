import pytest

from mirls_backend.facets.immediates import Immediates
from tests.support import check, function_of

FLAGS = "-mtriple=sparcv9"


def test_signed_constants_are_in_range():
    check(
        """
        liveins: $o0
        $o1 = MULXri $o0, -5
        $o1 = XORri $o0, 4294966272
        $o1 = MOVRri $o0, -512, $o1, 49
        """,
        FLAGS,
    )


def test_immediates_and_conditions_out_of_range():
    check(
        """
        liveins: $o0, $icc
        $o1 = MULXri $o0, 4096
        ;                 ^^^^ immediate-range: from -4096 to 4095
        $o1 = SLLri $o0, 32
        ;                ^^ immediate-range: (shift count)
        $o1 = MOVICCri 1024, $o1, 9, implicit $icc
        ;              ^^^^ immediate-range: from -1024 to 1023
        $o1 = MOVRrr $o0, $o0, $o1, 52
        ;                           ^^ immediate-range: from 49 to 55 except 52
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
            liveins: $d0
            STDFri %stack.0, 0, $d0
            ;      ^^^^^^^^ frame-bounds: too few for the 8 of `$d0`
        """,
        FLAGS,
    )


@pytest.mark.parametrize(
    ("line", "index", "meaning"),
    [
        ("BCOND %bb.0, 12, implicit undef $icc", 1, "unsigned greater"),
        ("FBCOND %bb.0, 25, implicit undef $fcc0", 1, "equal"),
        ("BPR %bb.0, 53, undef $o0", 1, "not zero"),
    ],
)
def test_meanings(line, index, meaning):
    function = function_of(line, FLAGS)
    assert Immediates.of(function.target).meaning(function, next(function.instructions()), index) == meaning
