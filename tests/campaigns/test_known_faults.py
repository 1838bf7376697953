"""The faults of LLVM that the campaign of late dumps knows are real, and mirls finds each."""

import pytest

from mirls_backend.engine import Engine
from tests.campaigns.late_dumps.known_faults import FAULTS, known_fault
from tests.campaigns.pass_logs import run
from tests.support import require


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.what)
def test_llc_makes_the_fault_and_mirls_reports_it(fault):
    dump = run(
        [require("llc-22"), *fault.flags.split(), f"-stop-after={fault.after}", "-o", "-"], fault.ir
    ).stdout
    text = f"# RUN: llc {fault.flags} -start-after={fault.after} %s\n{dump}"
    found = [each for each in Engine().analyze(text).diagnostics if each.rule.severity == "warning"]
    assert {known_fault(f"{each.rule}: {each.message}", dump) for each in found} == {fault}
