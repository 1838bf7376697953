"""A test that lacks llc asserts what it can, and never passes in silence."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SAMPLE = """
from tests.support import check

RIGHT, WRONG = "$r2d = LGHI 1", "$r2d = LGHJ 1"

def test_right():
    check(RIGHT)

def test_wrong_after_right():
    check(RIGHT)
    check(WRONG)

def test_needing_no_tool():
    assert RIGHT != WRONG

def test_llvm_23():
    check(RIGHT, llvm=23)
"""


@pytest.mark.parametrize(("no_skips", "outcome"), [("", "SKIPPED"), ("1", "FAILED")])
def test_without_llc(tmp_path, no_skips, outcome):
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    root = Path(__file__).parent.parent
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", "-p", "tests.conftest"],
        cwd=tmp_path,
        env=os.environ | {"PATH": str(tmp_path), "PYTHONPATH": str(root), "MIRLS_NO_SKIPS": no_skips},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert dict(re.findall(r"^test_sample\.py::(\w+) ([A-Z]+)", done.stdout, re.MULTILINE)) == {
        "test_right": outcome,
        "test_wrong_after_right": "FAILED",
        "test_needing_no_tool": "PASSED",
        "test_llvm_23": "PASSED",
    }, done.stdout
