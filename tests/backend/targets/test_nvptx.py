import pytest

from mirls_backend.facets.immediates import Immediates
from tests.support import check, function_of

FLAGS = "-mtriple=nvptx64 -mcpu=sm_60"


def test_modifiers_and_frame_accesses():
    check(
        """
        stack:
          - { id: 0, size: 4, alignment: 4 }
        body: |
          bb.0:
            %0:b64 = MOV_B64_i 0
            ST_i64 %0, 0, 0, 2, 64, %0, 0
            ;                ^ immediate-range: (state space)
            ST_i64 %0, 0, 0, 5, 32, %stack.0, 0
            ST_i64 %0, 0, 0, 5, 64, %stack.0, 0
            ;                       ^^^^^^^^ frame-bounds: writes bytes 0 to 7
        """,
        FLAGS,
    )


def test_a_gpu_that_is_too_old():
    check(
        """
        CP_ASYNC_COMMIT_GROUP
        ;^^^^^^^^^^^^^^^^^^^^ missing-feature: `sm_80`
        """,
        FLAGS,
    )


def test_a_later_gpu_has_what_earlier_ones_had():
    check(
        """
        CP_ASYNC_COMMIT_GROUP
        """,
        "-mtriple=nvptx64 -mcpu=sm_90a",
    )


@pytest.mark.parametrize(
    ("line", "index", "meaning"),
    [
        ("%0:b1 = SETP_i32ri undef %1:b32, 2, 4", 3, "greater"),
        ("%0:b64 = CVT_f64_s64 undef %1:b64, 5", 2, "`.rn`"),
    ],
)
def test_meanings(line, index, meaning):
    function = function_of(line, FLAGS)
    assert Immediates.of(function.target).meaning(function, next(function.instructions()), index) == meaning
