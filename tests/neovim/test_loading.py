"""The ways in which users and plugin managers load the plugin."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import require, source

HERE = Path(__file__).parent
ADD_REPOSITORY = "vim.opt.runtimepath:prepend(vim.env.REPOSITORY)\n"
INIT_FILES = {
    "runtimepath": ADD_REPOSITORY,
    "own folder": "vim.opt.runtimepath:prepend(vim.env.REPOSITORY .. '/neovim')",
    "package": "vim.cmd('packadd! mirls')",
    "enabled by the user": ADD_REPOSITORY + "vim.g.mirls_enable = false\nvim.lsp.enable('mirls')",
    # As a plugin manager does it: load on the event, and send the event again.
    "by file type": """
        vim.filetype.add({ extension = { mir = 'mir' } })
        vim.api.nvim_create_autocmd('FileType', { pattern = 'mir', once = true, callback = function()
          vim.cmd.packadd('mirls')
          vim.api.nvim_exec_autocmds('FileType', { pattern = 'mir' })
        end })
    """,
}


@pytest.mark.parametrize("neovim", ["nvim", "nvim-0.11"])
@pytest.mark.parametrize("way", INIT_FILES)
def test_the_plugin_loads_and_the_users_options_win(tmp_path, neovim, way):
    config, repository = tmp_path / "nvim", HERE.parent.parent
    for folder in ("after/ftplugin", "pack/own/opt"):
        (config / folder).mkdir(parents=True)
    (config / "pack/own/opt/mirls").symlink_to(repository)
    (config / "after/ftplugin/mir.lua").write_text("vim.bo.shiftwidth = 3")
    server = "vim.lsp.config('mirls', { cmd = { vim.env.PYTHON, '-m', 'mirls', 'server' } })\n"
    (config / "init.lua").write_text(server + INIT_FILES[way])
    (tmp_path / "a.mir").write_text(source("$r2d = LGHJ 1"))
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE")}
    done = subprocess.run(
        [require(neovim), "--headless", "-n", "a.mir", "-S", HERE / "loading.lua"],
        cwd=tmp_path,
        env=os.environ | homes | {"REPOSITORY": str(repository), "PYTHON": sys.executable},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert json.loads(done.stdout) == {
        "has_findings": True,
        "clients": 1,
        "filetypes": ["mir", "mirlog"],
        "syntax": "mir",
        "comments": ":;,:#",
        "shiftwidth": 3,
        "error": "",
    }, done.stderr
