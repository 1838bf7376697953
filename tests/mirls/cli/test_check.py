import os
import subprocess
import sys

import pytest

from tests.mirls.cli.command import CLEAN, TYPO, found, mirls, rows, write
from tests.support import source

NO_RUN_LINE = TYPO.partition("\n")[2]
HINTED = NO_RUN_LINE.replace("$r2d = lghi 1", "%0:_(s32) = G_IMPLICIT_DEF")


def paths(*arguments):
    return [row["path"] for row in rows(*arguments)]


def test_json_has_the_documented_keys():
    write("a.mir", TYPO)
    assert rows("a.mir") == [
        {
            "path": "a.mir", "line": 7, "column": 12, "end_line": 7, "end_column": 16,
            "severity": "error", "rule": "unknown-opcode", "message": "SystemZ has no opcode `lghi`; did you mean `LGHI`?",
            "help": "if it is from a fork or a newer LLVM, `mirls target import` reads that LLVM's opcodes",
            "related": [], "fixable": True, "expected": False,
        }
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (CLEAN, "", 0),
        (TYPO, "", 1),
        (TYPO, "--exit-zero", 0),
        (TYPO, "--fail-on error", 1),
        (HINTED, "", 0),
        (HINTED, "--fail-on hint", 1),
        (TYPO, "--ignore unknown-opcode", 0),
        (TYPO, "--ignore error", 0),
        (TYPO, "--select operand-count,hint", 0),
        (TYPO, "--select operand-count --select unknown-opcode", 1),
        (TYPO, "--select error --ignore unknown-opcode", 0),
        ("", "", 0),
    ],
)
def test_status(text, flags, status):
    assert mirls("check", "-", *flags.split(), stdin=text).status == status


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--select unknown-opcod", "did you mean `unknown-opcode`?"),
        ("--triple nonesuch-linux", "`nonesuch-linux` is not a target"),
        ("--jobs 0", "from 1 up"),
        ("--llvm-version 3", "from 19 up"),
        ("--diff --format json", "each choose the output"),
        ("--fix other.mir", "must be the only path"),
    ],
)
def test_misuse(flags, message):
    done = mirls("check", "-", *flags.split(), stdin=CLEAN)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


@pytest.mark.parametrize(
    "flags",
    [
        "--triple s390x",
        "-mtriple=s390x",
        "-mtriple s390x",
        "--mtriple=s390x",
        "-march=systemz -mcpu=z15 -mattr=-vector --features +vector",
    ],
)
def test_target_flags_in_our_spelling_and_in_llcs(flags):
    wrong_target = CLEAN.replace("s390x-linux-gnu -mcpu=z15", "x86_64")
    assert found(wrong_target) != []
    assert found(wrong_target, *flags.split()) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TYPO.encode("utf-16"), "bad.mir: this is UTF-16"),
        (TYPO.encode("utf-16-le"), "bad.mir: this is not text"),
        (b"BC\xc0\xde\0\0", "bad.mir: this is not text"),
        ("\n# café\n".encode("latin-1"), "bad.mir:2: byte 0xe9 is not UTF-8"),
    ],
)
def test_a_file_that_is_not_utf8_gets_one_line_and_costs_only_itself(content, message):
    write("bad.mir", content)
    write("good.mir", TYPO)
    done = mirls("check", "--exit-zero")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert message in done.err
    assert "good.mir:7:12" in done.out


def test_missing_paths_and_link_loops_cost_only_themselves():
    write("tree/a.mir", TYPO)
    os.symlink("loop.mir", "tree/loop.mir")
    os.symlink("..", "tree/up")
    os.symlink("user@host.1", "tree/.#a.mir")
    os.mkfifo("tree/pipe.mir")
    done = mirls("check", "missing.mir", "--format", "concise", "tree")
    assert done.err.splitlines() == [
        "mirls: missing.mir: no such file or directory",
        "mirls: tree/loop.mir: too many levels of symbolic links",
    ]
    assert (done.status, done.out.count("[unknown-opcode]")) == (2, 1)


def test_a_file_over_the_size_limit_is_refused():
    with open("huge.mir", "wb") as file:
        file.truncate(65 << 20)
    assert mirls("check", "huge.mir") == (
        2,
        "",
        "mirls: huge.mir: the file is larger than 64 MiB, so it is not checked\n",
    )


def test_each_file_is_checked_once_and_in_order():
    for name in ("b.mir", "a dir/é.mir", "a.mir", "notes.txt"):
        write(name, TYPO)
    assert paths("b.mir", ".", "./a.mir") == ["a dir/é.mir", "a.mir", "b.mir"]
    assert paths("notes.txt") == ["notes.txt"]


def test_folders_respect_gitignore():
    os.mkdir(".git")
    write(".gitignore", "build/\n*.tmp.mir\n!\n/top.mir\n")
    write("test/.gitignore", "!kept.tmp.mir\n")
    for name in ("build/a.mir", "top.mir", "test/top.mir", "test/x.tmp.mir", "test/kept.tmp.mir"):
        write(name, TYPO)
    assert paths() == paths("test") == ["test/kept.tmp.mir", "test/top.mir"]
    assert paths("build", "top.mir") == ["build/a.mir", "top.mir"]


def test_processes_give_what_one_process_gives():
    for number in range(5):
        write(f"{number}.mir", source(f"$r{number}d = lghi 1") + "#\n" * number)
    command = [sys.executable, "-m", "mirls", "check", "--jobs", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == mirls("check", "--jobs", "1")


def test_a_bug_costs_only_its_file(monkeypatch):
    from mirls_backend.engine import Engine

    analyze = Engine.analyze
    monkeypatch.setattr(
        Engine, "analyze", lambda self, text: analyze(self, text) if "lghi" in text else 1 / 0
    )
    write("a.mir", CLEAN)
    write("b.mir", TYPO)
    assert [row["rule"] for row in rows("--select", "unknown-opcode")] == ["internal-error", "unknown-opcode"]


def test_a_closed_pipe_is_quiet():
    write("a.mir", TYPO)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "mirls", "check"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_interrupt_is_quiet(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("mirls.batch.linting.lint", interrupt)
    assert mirls("check", "-", stdin=CLEAN) == (130, "", "")


def test_explain():
    assert "unknown-opcode" in mirls("explain").out
    assert mirls("explain", "operand-count").out.startswith("## operand-count\n\n**Error.** ")
    assert mirls("explain", "operand-cuont") == (
        2,
        "",
        "mirls: there is no rule `operand-cuont`; did you mean `operand-count`?\n",
    )
