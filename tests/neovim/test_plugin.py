"""The plugin and the server, in a real headless Neovim."""

import sys

from tests.editor_checkout import copy_checkout
from tests.listings import real_log
from tests.neovim.support import HERE, in_each_neovim, run_script
from tests.support import source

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


@in_each_neovim
def test_a_diagnostic_a_hover_the_fold_and_the_health_check(tmp_path, neovim):
    file = tmp_path / "spill.mir"
    file.write_text(source(SPILL), encoding="utf-8")
    run_script(neovim, "session.lua", tmp_path, sys.executable, file)


@in_each_neovim
def test_replacing(tmp_path, neovim):
    (folder := tmp_path / "a project").mkdir()
    (folder / "a.mir").write_text(source(SPILL), encoding="utf-8")
    (folder / "b.ll").write_text("; CHECK: $r1d = LG $r2d, 8, $noreg\n")
    run_script(neovim, "replacing.lua", tmp_path, sys.executable, folder)


@in_each_neovim
def test_reducing(tmp_path, neovim):
    run_script(neovim, "reducing.lua", tmp_path, sys.executable, copy_checkout(tmp_path / "a project"))


@in_each_neovim
def test_running_failing_updating_and_showing_the_output(tmp_path, neovim):
    run_script(neovim, "testing.lua", tmp_path, sys.executable, copy_checkout(tmp_path / "a project"))


@in_each_neovim
def test_a_pass_log(tmp_path, neovim):
    before, banner, after = real_log().partition("(systemz-elim-compare)")
    wrong = after.replace("BRCTG killed renamable $r3d", "BRCTG killed renamable $r4d")
    (copy_checkout(tmp_path) / "bug.txt").write_text(before + banner + wrong)
    run_script(neovim, "logs.lua", tmp_path, sys.executable, tmp_path)


@in_each_neovim
def test_the_pictures(tmp_path, neovim):
    (tmp_path / "sum.log").write_text(real_log())
    file = HERE.parents[1] / "vscode-extension/test/fixtures/pictures.mir"
    run_script(neovim, "pictures.lua", tmp_path, sys.executable, file, tmp_path / "sum.log")
