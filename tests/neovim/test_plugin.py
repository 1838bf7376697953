"""The plugin and the server, in a real headless Neovim."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import require, source

HERE = Path(__file__).parent
SPILL = """
stack:
  - { id: 0, type: spill-slot, size: 8, alignment: 8 }
body: |
  bb.0:
    liveins: $r2d
    $r1d = LG $r2d, 16, $noreg :: (load (s64))
    STG killed $r1d, %stack.0, 0, $noreg :: (store (s64) into %stack.0)
    $r2d = /* é𝄞 */ LGHJ 1
    Return implicit $r2d
"""


@pytest.mark.parametrize("neovim", ["nvim", "nvim-0.11"])
def test_a_diagnostic_a_hover_the_fold_and_the_health_check(tmp_path, neovim):
    file = tmp_path / "spill.mir"
    file.write_text(source(SPILL), encoding="utf-8")
    command = [require(neovim), "--headless", "--clean", "-n", "-l", HERE / "session.lua"]
    done = subprocess.run(
        [*command, HERE.parent.parent, sys.executable, file],
        env=os.environ | {"XDG_STATE_HOME": str(tmp_path)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
