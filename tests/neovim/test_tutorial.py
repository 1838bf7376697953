"""Follows docs/describing-a-target.md in an empty folder, with the command line and a real Neovim."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.backend.described.support import ROOT, TOY, TUTORIAL, files_in
from tests.mirls.cli.command import mirls
from tests.support import require

STEPS = TUTORIAL.split("\n### ")[1:]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def follow(step):
    for name, text in files_in(step).items():
        with open(name, "a", encoding="utf-8") as file:
            file.write(text)


def test_every_step_works_and_prints_what_the_page_shows():
    assert TOY.count("[opcodes.") == 10
    shown = 0
    for step in STEPS:
        follow(step)
        assert re.search(r"^Toy +toy +\d+ +toy\.target\.toml$", mirls("target", "list").out, re.MULTILINE)
        for command, output in re.findall(r"```console\n\$ mirls (.*?)\n(.*?)```", step, re.DOTALL):
            assert output in mirls(*command.split()).out
            shown += 1
    assert shown == 2


def test_a_mistake_is_reported_once():
    follow(TUTORIAL.replace("loads = 4", "lodes = 4"))
    Path("other.mir").write_text(Path("try.mir").read_text())
    done = mirls("check", ".")
    assert (done.status, done.err.count("toy.target.toml: opcodes.LW.lodes: there is no key")) == (2, 1)


def test_in_neovim(tmp_path):
    for step in STEPS[:5]:
        follow(step)
    script = Path(__file__).with_name("tutorial.lua")
    done = subprocess.run(
        [require("nvim"), "--headless", "--clean", "-n", "-l", script, ROOT, sys.executable],
        env=os.environ | {"XDG_STATE_HOME": str(tmp_path / "state")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
