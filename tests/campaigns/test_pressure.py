import pytest

from tests.campaigns.pressure import compare_with_tracker, fresh_dumps, limits_of
from tests.support import require


@pytest.mark.parametrize(
    ("flags", "register_class", "most"),
    [
        ("-mtriple=s390x-linux-gnu -mcpu=z15", "gr128bit", 7),
        ("-mtriple=x86_64-linux-gnu -frame-pointer=all", "gr64", 14),
        ("-mtriple=i686-linux-gnu", "gr8", 8),
        ("-mtriple=armv7-linux-gnueabihf -mattr=+neon", "spr", 32),
        ("-mtriple=riscv64 -mattr=+v", "vrm8", 4),
    ],
)
def test_llc_runs_out_just_past_the_limit(flags, register_class, most):
    require("llc-22")
    assert limits_of(flags, register_class) == (most, True, False)


def test_the_tracker_of_amdgpu_agrees():
    require("llc-22")
    require("clang-22")
    [text] = fresh_dumps(0, 1)
    counts = list(compare_with_tracker(text))
    assert len(counts) > 20
    assert [line for line, theirs, ours in counts if theirs != ours] == []
