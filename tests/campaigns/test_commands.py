"""Each campaign's command, as docs/campaigns.md gives it, at a size that takes seconds."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.campaigns.execution.targets.systemz.machine import MACHINE
from tests.mirls.running.support import real_tools
from tests.support import require, source

ROOT = Path(__file__).parents[2]
COMPILERS = ("clang-22", "llc-22")
UNTIDY = """
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $r2d, $r3d
    %7:gr64bit   =   COPY $r2d
    $r2d = COPY %7
    Return implicit $r2d
"""
RUNS = [
    ("amdgpu_rewrites --count 1", COMPILERS, r"(?s)commute +[1-9].*1 files, 0 that .* 0 failures"),
    ("assembly --count 1 --target RISCV --target X86", COMPILERS, r"X86: of [1-9].* 0 wrong"),
    ("builder_programs --count 5", ["llc-22"], "llc verifies all 5 programs"),
    ("comparison renumbered FOLDER", [], "1 of 1 are as they should be"),
    ("descriptions --target SystemZ", [], r"SystemZ: (\d+) of \1 opcodes have both"),
    ("differential --count 4 --per-dump 2", COMPILERS, "4 mistakes, .* agrees on 100"),
    ("editor_requests FOLDER --positions 20", [], r"20 positions; .* 0 errors"),
    ("execution --count 5", MACHINE.tools, r"[1-9]\d* applied .*\nno failure"),
    ("following FOLDER --change rename-register-name", ["FileCheck-22"], "1 of 1 are changed, and 1 pass"),
    ("harness_mistakes FOLDER --count 20", ["FileCheck-22"], "reports 20 of 20"),
    (
        "immediates --target SystemZ --count 3",
        [*COMPILERS, "llvm-mc-22", "llvm-objdump-22"],
        "reports 3 of 3",
    ),
    ("late_dumps --count 7 --per-program 1", COMPILERS, "7 of 7 dumps are clean"),
    ("migration --count 2", [*COMPILERS, "llc-19"], "Of 2 dumps, .* 2 after --fix"),
    ("pass_logs --count 1 --statements 2 --replays 1", COMPILERS, r"(?s)clean: 1 of 1.*blamed: 2 of 2"),
    ("passes FOLDER --count 8", ["llc-22"], r"9 commands, .* 0 where mirls differs"),
    ("reduction --count 1 --lines 50 900 --llvm-reduce 0", COMPILERS, "mirls finishes 1 of 1"),
    ("registers --count 2 --target X86", ["llc-22"], r"[1-9]\d* exact, .* 0 with a false error"),
    ("running FOLDER --bin TOOLS", ["FileCheck-22"], "1 of 1 verdicts, 1 of 1 failures on their line"),
    ("selection --count 1", MACHINE.tools, "-O1: 1 of 1 selected"),
    ("simplification --count 2", COMPILERS, "2 are simplified"),
    ("tidying FOLDER", ["llc-22"], r"1 files, 1 formatted, 1 renumbered, \d given new live-ins, 0 failures"),
]


@pytest.mark.parametrize(("command", "tools", "summary"), RUNS, ids=[run[0].split()[0] for run in RUNS])
def test_a_short_run_passes(tmp_path, command, tools, summary):
    for tool in tools:
        require(tool)
    checks = "# CHECK: COPY\n# CHECK-NEXT: COPY\n"
    (tmp_path / "untidy.mir").write_text(source(UNTIDY).replace("%s\n", f"%s | FileCheck %s\n{checks}"))
    places = {"FOLDER": str(tmp_path), "TOOLS": real_tools() if "TOOLS" in command else ""}
    name, *arguments = (places.get(word, word) for word in command.split())
    done = subprocess.run(
        [sys.executable, "-m", f"tests.campaigns.{name}", *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(summary, done.stdout), done.stdout
