from random import Random

import pytest

from tests.campaigns.registers.__main__ import compare
from tests.campaigns.registers.functions import MACHINES, make_case
from tests.support import require


@pytest.mark.parametrize("name", ["X86", "AArch64", "ARM", "RISCV"])
def test_no_false_error(name):
    require("llc-22")
    answers = [compare(make_case(MACHINES[name], Random(seed), 22), 22) for seed in range(5)]
    assert any(answer is not None for answer in answers)
    assert [kind for answer in answers for kind in answer or () if kind.startswith("falsely")] == []
