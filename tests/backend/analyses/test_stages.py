"""What RUN lines tell of the passes that have seen a function."""

import pytest

from mirls_backend.analyses.stages import has_run, is_resumed
from mirls_backend.engine import Engine
from tests.snippets import complete

AMDGPU, RISCV = "-mtriple=amdgcn -mcpu=gfx900", "-mtriple=riscv64"


def function_under(target, *flags):
    run_lines = "".join(f"# RUN: llc {target} {each} -o - %s\n" for each in flags)
    return Engine().analyze(run_lines + complete("bb.0:")).functions[0].function


@pytest.mark.parametrize(
    ("target", "flags", "name", "answer"),
    [
        (AMDGPU, ["-start-after=si-insert-waitcnts"], "si-insert-waitcnts", True),
        (AMDGPU, ["-start-before=si-insert-waitcnts"], "si-insert-waitcnts", False),
        (AMDGPU, ["-run-pass=si-memory-legalizer,si-mode-register"], "si-insert-waitcnts", False),
        (AMDGPU, ["-passes=post-RA-hazard-rec"], "si-insert-waitcnts", True),
        (AMDGPU, ["-start-after=livedebugvalues", "-run-pass=greedy"], "si-insert-waitcnts", False),
        (AMDGPU, ["-run-pass=none"], "si-insert-waitcnts", None),
        (RISCV, ["-start-after=greedy"], "riscv-insert-vsetvli", False),
        (RISCV, ["-start-after=regallocfast,1"], "riscv-insert-vsetvli", True),
        (RISCV, ["-run-pass=greedy"], "riscv-insert-vsetvli", None),
        (RISCV, ["-start-after=prolog-epilog"], "prologepilog", True),
        (RISCV, ["-start-after=machine-cp"], "prologepilog", False),
        (RISCV, ["-start-after=machine-cp,1"], "prologepilog", True),
        (RISCV, ["-run-pass=machine-cp"], "prologepilog", None),
        (RISCV, ["-start-after=a-pass-of-a-fork"], "prologepilog", None),
    ],
)
def test_whether_a_pass_has_run(target, flags, name, answer):
    assert has_run(function_under(target, *flags), name) is answer


def test_only_a_pipeline_that_goes_on_is_resumed():
    assert is_resumed(function_under(RISCV, "-start-before=branch-folder"))
    assert not is_resumed(function_under(RISCV, "-start-before=branch-folder", "-run-pass=branch-folder"))
    assert not is_resumed(function_under(RISCV, "-run-pass=none"))
