"""Nothing of the user's is lost when a command writes."""

import ntpath
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from mirls import importing, paths, writing
from mirls.batch import linting
from mirls.batch.diffs import unified_diff
from mirls.errors import UserError
from mirls.writing import Change, write_all
from tests.forks import fork
from tests.mirls.cli.command import CLEAN, TYPO, found, mirls, write
from tests.support import require, source

CHANGING_COMMANDS = [["check", "--fix"], ["format"], ["rewrite", "short-displacement"]]
CHANGEABLE = source("$r3l  =  LY $noreg, 0, $noreg") + source("$r2d = lghi 1").replace("name: f", "name: g")


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.mir", TYPO), ("empty.mir", ""), ("package.json", '{"version": 1}'), ("later.json", '{"version": 2, "findings": []}')],
)  # fmt: skip
def test_a_baseline_replaces_no_other_kind_of_file(name, text):
    done = mirls("check", "--write-baseline", write(name, text), write("b.mir", TYPO))
    assert (done.status, "is not a baseline" in done.err, Path(name).read_text()) == (2, True, text)


@pytest.mark.parametrize(
    "text", ["", '{\n "findings": [],\n "version": 1\n}', '{"version": 1, "findings": [\n<<<<<<< ours\n']
)
def test_a_baseline_replaces_an_earlier_one(text):
    assert mirls("check", "--write-baseline", write("known.json", text), write("a.mir", TYPO)).status == 0
    assert mirls("check", "--baseline", "known.json").status == 0


@pytest.mark.parametrize("given", [["tset"], ["test", "tset"], ["empty"], ["test", "binary.mir"]])
def test_a_failed_run_keeps_the_baseline(given):
    write("test/a.mir", TYPO)
    write("binary.mir", b"\0")
    os.mkdir("empty")
    before = write("known.json", '{"version": 1, "findings": [ ]}').read_text()
    assert mirls("check", "--fix", "--write-baseline", "known.json", *given).status == 2
    assert (Path("known.json").read_text(), Path("test/a.mir").read_text()) == (before, TYPO)


@pytest.mark.parametrize("command", CHANGING_COMMANDS)
def test_a_failed_run_changes_no_file(command):
    path = write("a.mir", CHANGEABLE)
    done = mirls(*command, "a.mir", "b.mir")
    assert (done.status, "no file is changed" in done.err, path.read_text()) == (2, True, CHANGEABLE)
    mirls(*command, "a.mir")
    assert path.read_text() != CHANGEABLE


def test_a_save_during_a_fix_is_kept(monkeypatch):
    saved, other = write("b.mir", TYPO), write("a.mir", TYPO)
    delivery_of = linting.delivery_of

    def save_meanwhile(task, *given, **named):
        if task.path == "b.mir":
            saved.write_text(f"{TYPO}# saved\n")
        return delivery_of(task, *given, **named)

    monkeypatch.setattr(linting, "delivery_of", save_meanwhile)
    done = mirls("check", "--fix")
    assert (done.status, "b.mir: it has changed since it was read" in done.err) == (2, True)
    assert (saved.read_text(), other.read_text()) == (f"{TYPO}# saved\n", TYPO)
    assert ("2 errors" in done.out, "Applied" in done.out) == (True, False)


def test_a_failure_halfway_undoes_what_was_written(monkeypatch):
    def replace(draft, path, real=os.replace):
        if path.endswith("c"):
            raise OSError(5, "Input/output error")
        real(draft, path)

    monkeypatch.setattr(os, "replace", replace)
    write("a", "old")
    with pytest.raises(UserError, match="c: input/output error"):
        write_all([Change("a", b"old", b"new"), Change("b", None, b"new"), Change("c", None, b"new")])
    assert (os.listdir(), Path("a").read_text()) == (["a"], "old")


def test_hard_links_stay_one_file():
    os.link(write("a.mir", TYPO), "b.mir")
    assert mirls("check", "--fix").status == 0
    assert (os.path.samefile("a.mir", "b.mir"), Path("b.mir").read_text()) == (True, CLEAN)
    assert sorted(os.listdir()) == ["a.mir", "b.mir"]


@pytest.mark.parametrize("may_give_away", [True, False])
def test_a_file_keeps_its_owner(monkeypatch, may_give_away):
    def refuse(*given):
        raise PermissionError

    path = write("a.mir", TYPO)
    # Only root can make another user's file.
    owner = (1234, 1234) if os.geteuid() == 0 else (os.geteuid(), os.getgroups()[-1])
    os.chown(path, *owner)
    if not may_give_away:
        monkeypatch.setattr(writing.os, "chown", refuse)
    mirls("check", "--fix")
    assert (path.read_text(), path.stat().st_uid, path.stat().st_gid) == (CLEAN, *owner)


@pytest.mark.parametrize("text", ["my notes\n", "define void @f() {\n}\n", "name: ci\non: push\n"])
def test_output_replaces_only_mir(text):
    done = mirls("simplify", write("a.mir", CLEAN), "-o", write("other", text))
    assert (done.status, "not a MIR file" in done.err, Path("other").read_text()) == (2, True, text)
    assert mirls("simplify", "a.mir", "-o", write("other", TYPO)).status == 0
    assert "LGHI" in Path("other").read_text()


def test_a_page_that_quotes_mir_is_not_formatted():
    text = f"Try this:\n\n{CHANGEABLE}"
    assert (mirls("format", write("notes.md", text)).status, Path("notes.md").read_text()) == (2, text)


@pytest.mark.parametrize("redirection", ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"])
def test_a_stream_is_added_to(redirection):
    write("log", "earlier\n")
    script = f'"$0" -m mirls simplify {write("a.mir", CLEAN)} -o {redirection} log'
    subprocess.run(["sh", "-c", script, sys.executable], check=True)
    assert Path("log").read_text() == "earlier\n" + mirls("simplify", "a.mir").out


def test_output_can_be_thrown_away():
    assert mirls("simplify", write("a.mir", CLEAN), "-o", os.devnull) == (0, "", "")


@pytest.fixture
def import_target(monkeypatch):
    def build(version, folder, progress, targets):
        fork(folder, *targets, version=int(version))

    monkeypatch.setattr(importing, "build_tables", build)
    return lambda version, name: mirls(
        "target", "import", "--llvm-config", version, "--output", "tables", "--target", name
    )


def test_an_import_keeps_the_other_targets_and_files(import_target):
    assert import_target(22, "SystemZ").status == 0
    write("tables/README", "ours")
    assert "Wrote 1 target" in import_target(22, "MSP430").out
    assert sorted(os.listdir("tables")) == ["MSP430.tables", "README", "SystemZ.tables", "common.tables"]
    assert found(TYPO, "--tables", "tables") == [(7, "unknown-opcode")]
    assert found(TYPO.replace("$r2d = lghi 1", "RET"), "--tables", "tables", "--march", "msp430") == []


def test_an_import_mixes_no_versions(import_target):
    import_target(21, "SystemZ")
    before = Path("tables/common.tables").read_bytes()
    done = import_target(22, "MSP430")
    assert (done.status, "SystemZ of LLVM 21" in done.err) == (2, True)
    assert (Path("tables/common.tables").read_bytes(), len(os.listdir("tables"))) == (before, 2)
    assert import_target(22, "SystemZ").status == 0


def test_an_import_replaces_only_tables(import_target):
    path = write("tables/SystemZ.tables", "my notes")
    assert (import_target(22, "SystemZ").status, path.read_text()) == (2, "my notes")


def test_a_path_on_another_drive_is_absolute(monkeypatch):
    monkeypatch.setattr(paths, "os", type("Windows", (), {"path": ntpath, "sep": "\\"}))
    assert paths.portable_path("C:\\llvm\\test\\a.mir", "C:\\llvm") == "test/a.mir"
    assert paths.portable_path("D:\\test\\a.mir", "C:\\llvm") == "D:/test/a.mir"


def test_patch_applies_the_diff_of_any_two_texts():
    chance = random.Random(0)
    wanted, diff = {}, ""
    for number in range(200):
        old = chance.choices(["a\n", "b\n", "c\r\n", "\n", "d\n", "e\n"], k=chance.randrange(1, 60))
        new = old.copy()
        for _ in range(chance.randrange(1, 5)):
            start = chance.randrange(len(new) + 1)
            new[start : start + chance.randrange(3)] = chance.choices(["a\n", "x\n"], k=chance.randrange(3))
        before, after = ("".join(lines) + chance.choice(["", "", "end"]) for lines in (old, new))
        wanted[write(f"{number}.mir", before)] = after.encode()
        diff += unified_diff(f"{number}.mir", before, after)
    subprocess.run([require("patch"), "-sp0", "--binary", "--fuzz=0"], input=diff.encode(), check=True)
    assert {path: path.read_bytes() for path in wanted} == wanted
    assert len(os.listdir()) == len(wanted)


def test_a_diff_of_repeated_lines_has_only_those_that_changed():
    diff = unified_diff("a", "x  y\nz\n" * 5000, "x y\nz\nnew\n" * 5000)
    assert (diff.count("\n-"), diff.count("\n+x y"), diff.count("\n+new")) == (5000, 5000, 5000)
