"""Upgrades from one import of a target to another."""

import shutil
from pathlib import Path

import pytest

from tests.forks import fork
from tests.mirls.cli.command import mirls, write
from tests.tablegen import PICO, import_text

CHANGES = {
    "def LI : PicoInstruction<(outs GPR:": "def MOVI : PicoInstruction<(outs Low:",
    "[(set GPR:$result, imm:": "[(set Low:$result, imm:",
    "def MUL : PicoInstruction<(outs Pair:$result), (ins GPR:$left, GPR:$right)": (
        "def MUL : PicoInstruction<(outs Pair:$result), (ins Low:$left, rounding:$mode, GPR:$right)"
    ),
    "def label :": "def rounding : OperandWithDefaultOps<i32, (ops (i32 7))>;\ndef label :",
    "(ins GPR:$value, address:$place)": "(ins address:$place, GPR:$value)",
    "[lo, hi];": "[hi, lo];",
}
TEST = """\
# RUN: llc -mtriple=pico -mcpu=pico2 -run-pass=none -o - %s | FileCheck %s
---
name: f
body: |
  bb.0:
    ; CHECK: [[A:%[0-9]+]]:{0} = {1} 1
    ; CHECK: [[B:%[0-9]+]]:pair = MUL [[A]], {2}[[A]]
    ; CHECK: ST {3}
    %0:{0} = {1} 1
    %1:pair = MUL %0, {2}%0 ; It stays.
    ST {4}
    RET
...
"""
OLD = TEST.format("gpr", "LI", "", "[[B]].lo, $sp, 4", "%1.lo, $sp, 4")
NEW = TEST.format("low", "MOVI", "7, ", "$sp, 4, [[B]].hi", "$sp, 4, %1.hi")


def test_two_imports_give_the_migration_between_them():
    changed = PICO
    for old, new in CHANGES.items():
        assert old in changed
        changed = changed.replace(old, new)
    for text, folder in (PICO, "old"), (changed, "new"):
        assert import_text(text, file=f"{folder}.td", output=folder).status == 0
    write("a.mir", OLD)
    assert mirls("check", "--tables", "old", "a.mir").status == 0
    for _ in range(2):
        assert mirls("check", "--fix", "--tables", "new", "--from-tables", "old", "a.mir").status == 0
        assert Path("a.mir").read_text() == NEW


def renamed(name):
    return (
        "# RUN: llc -mtriple=s390x -run-pass=none %s\n---\nname: f\nbody: |\n  bb.0:\n    $r2d = "
        + name
        + " 1\n"
    )


def test_the_settings_name_both_imports_and_the_cache_minds_the_old_one():
    fork(Path("old"), "SystemZ")
    fork(Path("new"), "SystemZ", opcodes=lambda name: "SET64" if name == "LGHI" else name)
    write("mirls.toml", "tables = 'new'\nfrom-tables = 'old'\n")
    write("a.mir", renamed("LOAD64"))
    assert "SET64" not in mirls("check", "a.mir").out
    other = fork(Path("other"), "SystemZ", opcodes=lambda name: "LOAD64" if name == "LGHI" else name)
    shutil.copy(other / "SystemZ.tables", "old")
    shutil.copy(other / "common.tables", "old")
    assert "it is now `SET64`" in mirls("check", "a.mir").out
    mirls("check", "--fix", "a.mir")
    assert Path("a.mir").read_text() == renamed("SET64")


@pytest.mark.parametrize(
    ("flags", "settings", "words"),
    [
        ("--from-version 21", "", "needs the LLVM to upgrade to"),
        ("--from-version 23 --llvm-version 22", "", "newer than LLVM 22"),
        ("--from-tables missing --llvm-version 22", "", "no target tables"),
        ("", "from-version = 7", "no tables for LLVM 7"),
        ("", "from-version = 21\nfrom-tables = 'old'", "cannot be beside"),
    ],
)
def test_a_wrong_origin_is_refused(flags, settings, words):
    write("mirls.toml", settings)
    write("a.mir", renamed("LGHI"))
    done = mirls("check", "--fix", *flags.split(), "a.mir")
    assert (done.status, words in done.err) == (2, True)
