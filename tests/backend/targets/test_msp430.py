import pytest

from mirls_backend.facets.immediates import Immediates
from tests.support import check, function_of

FLAGS = "-mtriple=msp430"


def test_immediates_out_of_range():
    check(
        """
        liveins: $r12
        $r13 = MOV16ri 65535
        $r13b = MOV8ri 256
        ;              ^^^ immediate-range: from -128 to 255
        $r13 = MOV16rc 3
        ;              ^ immediate-range: -1, 0, 1, 2, 4 or 8
        MOV16mm $r12, 0, $r12, 65536
        ;                      ^^^^^ immediate-range: operand 3 (displacement)
        """,
        FLAGS,
    )


def test_a_slot_frees_only_the_displacement():
    check(
        """
        stack:
          - { id: 0, type: spill-slot, size: 2, alignment: 2 }
        body: |
          bb.0:
            MOV16mi %stack.0, 0, 70000
            ;                    ^^^^^ immediate-range: (value)
            $r12 = MOV16rm %stack.0, 1
            ;                        ^ frame-bounds: reads bytes 1 to 2
        """,
        FLAGS,
    )


@pytest.mark.parametrize(
    ("line", "index", "meaning"),
    [
        ("JCC %bb.0, 5, implicit undef $sr", 1, "less"),
    ],
)
def test_meanings(line, index, meaning):
    function = function_of(line, FLAGS)
    assert Immediates.of(function.target).meaning(function, next(function.instructions()), index) == meaning
