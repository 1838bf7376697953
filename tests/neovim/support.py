"""Runs a script in a real headless Neovim."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support import require

HERE = Path(__file__).parent

in_each_neovim = pytest.mark.parametrize("neovim", ["nvim", "nvim-0.11"])


def run_script(neovim, script, folder, *arguments):
    """The script's first argument is the repository. Gives what it printed."""
    done = subprocess.run(
        [require(neovim), "--headless", "--clean", "-n", "-l", HERE / script, HERE.parent.parent, *arguments],
        env=os.environ | {"XDG_STATE_HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
