"""`mirls reduce`, as it is run from a shell."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from mirls.running.crashes import crash_in
from tests.mirls.cli.command import mirls, write
from tests.mirls.running.support import BODY, CHECKED, LLC, program, real_tools
from tests.mirls.running.test_processes import ESCAPE, has_ended, until
from tests.snippets import complete

INPUT = f"{CHECKED}# CHECK: LGR\n{BODY}"
JUST_LGHI = f"{CHECKED}---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    $r4d = LGHI 1\n...\n"
TWICE = """\
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $r2d
    %0:gr64bit = COPY $r2d
    %1:gr64bit = LLGCR %0
    %2:gr64bit = LGHI 3
    %3:gr64bit = LLGCR %0
    %4:gr64bit = MSGR %1, %3
    $r2d = COPY %4
    Return implicit $r2d
...
"""


@pytest.fixture(autouse=True)
def an_input_and_a_test():
    write("a.mir", INPUT)
    program("test.sh", 'grep -q LGHI "$1"')


def reduce(*arguments, text=None):
    if text is not None:
        write("a.mir", text)
    before = Path("a.mir").read_bytes()
    done = mirls("reduce", "a.mir", "-j1", *arguments)
    assert Path("a.mir").read_bytes() == before
    return done


def test_the_result_gets_a_new_name_each_time():
    done = reduce("--test", "test.sh")
    assert (done.status, done.out, Path("a.reduced.mir").read_text()) == (0, "", JUST_LGHI)
    summary, note = done.err.splitlines()
    assert summary.startswith("a.reduced.mir: from 12 to 8 lines in ") and summary.endswith("passes test.sh")
    assert "1 FileCheck line about the old code went" in note
    assert reduce("--test", "test.sh").err.startswith("a.reduced-2.mir: ")


def test_a_pipe_a_program_on_the_path_and_a_file_from_windows():
    text = "\ufeff" + INPUT.replace("\n", "\r\n")
    assert mirls("reduce", "-", "--test", "grep", "--test-arg", "LGHI", stdin=text).out == JUST_LGHI


def test_a_test_that_writes_to_its_file_changes_nothing():
    program("test.sh", 'grep -q LGHI "$1" && echo spoilt > "$1"')
    assert reduce("--test", "test.sh", "-o", "-").out == JUST_LGHI


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ("--test test.sh", BODY.replace("LGHI", "LLILL"), "does not pass the test, which exits with 1"),
        ("--test test.sh -o a.mir", INPUT, "this is the input"),
        ("--test test.sh -o link.mir", INPUT, "this is the input"),
        ("--test test.sh -o test.sh", INPUT, "not a MIR file, so it is not overwritten"),
        ("--test test.sh -o no/b.mir", INPUT, "no/b.mir: "),
        ("--test nonesuch", INPUT, "there is no program `nonesuch`"),
        ("--test a.mir", INPUT, "chmod +x"),
        ("--test bare.sh", INPUT, "#!/bin/sh"),
        ("--test test.sh", "", "no machine function"),
        ("--test test.sh", "define void @LGHI() {\n  ret void\n}\n", "this is LLVM IR, not MIR"),
        ("--test test.sh", "# Machine code for function f: IsSSA\n\nbb.0:\n  LGHI\n", "debug listing"),
        ("--test test.sh", INPUT.replace("\n", "\r"), "bare carriage return"),
        ("--test test.sh --line 3", INPUT, "--line needs"),
        ("--crash --test-arg x", INPUT, "--test-arg needs"),
        ("--pass machine-cse", INPUT, "--pass needs --line"),
        ("--rule unknown-opcod", INPUT, "did you mean `unknown-opcode`"),
        (
            "--rule syntax",
            INPUT.replace("LGHI", "LGHJ"),
            "no finding of `syntax`; the input has unknown-opcode",
        ),
    ],
    ids=lambda value: value[:25],
)
def test_bad_input_is_refused_and_nothing_is_written(arguments, text, message):
    os.symlink("a.mir", "link.mir")
    write("bare.sh", "true\n").chmod(0o755)
    done = reduce(*arguments.split(), text=text)
    assert (done.status, done.out) == (2, "") and message in done.err
    assert sorted(os.listdir()) == ["a.mir", "bare.sh", "link.mir", "test.sh"]


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        (INPUT.replace("LGR $r2d", "LGR $r2d $r1d"), "line 9 (expected"),
        (INPUT.replace("tracks", "stack: [ {\ntracks"), "line "),
        (INPUT.replace("s390x", "toy"), "the instructions, since it does not know the target"),
    ],
    ids=["instruction", "yaml", "target"],
)
def test_what_cannot_be_read_is_named_and_still_reduced(text, unread):
    done = reduce("--test", "test.sh", "-o", "-", text=text)
    assert done.status == 0 and done.err.startswith(f"a.mir: mirls cannot read {unread}")
    assert "LGHI" in done.out and "LGR" not in done.out and "Return" not in done.out


def test_a_test_that_passes_anything_is_doubted():
    assert "does the test read the file that it is given" in reduce("--test", "true").err


def test_a_result_that_fails_when_it_is_run_again():
    program("test.sh", 'grep -q LGHI "$1" && sum=$(cksum < "$1") && mkdir "$sum"')
    done = reduce("--test", "test.sh", "-o", "-")
    assert (done.status, done.out) == (1, JUST_LGHI) and "the test is flaky" in done.err


def test_the_result_is_not_lost_if_its_file_has_been_taken():
    program("test.sh", 'echo mine > b.mir; grep -q LGHI "$1"')
    done = reduce("--test", "test.sh", "-o", "b.mir")
    assert (done.status, done.out, Path("b.mir").read_text()) == (2, JUST_LGHI, "mine\n")


def test_tests_run_side_by_side():
    overlap = "if mkdir busy; then [ -e seen ] || sleep 0.2; rmdir busy; else touch seen; fi"
    program("test.sh", f'{overlap}; grep -q LGHI "$1" && grep -q MSGR "$1" && grep -q Return "$1"')
    assert reduce("--test", "test.sh", "-j2", text=CHECKED + TWICE).status == 0
    assert Path("seen").exists()


def test_a_run_that_hangs_fails_and_leaves_no_process():
    program("hang", f"{ESCAPE}; sleep 600")
    program("test.sh", 'grep -q LGHI "$1" || { [ ! -e pid ] && ./hang pid; }')
    done = reduce("--test", "test.sh", "--timeout", "2", "-o", "-")
    assert (done.status, done.out) == (0, JUST_LGHI) and "1 run timed out" in done.err
    assert has_ended()


@pytest.mark.parametrize(
    ("ending", "on_interrupt"), [(signal.SIGINT, "default_int_handler"), (signal.SIGTERM, "SIG_IGN")]
)
def test_an_interruption_keeps_the_best_so_far(ending, on_interrupt):
    program("hang", f"{ESCAPE}; sleep 600")
    program("test.sh", 'grep -q LGHI "$1" || ./hang pid')
    start = (
        f"import signal, mirls.cli; signal.signal(signal.SIGINT, signal.{on_interrupt}); mirls.cli.launch()"
    )
    command = [sys.executable, "-c", start, "reduce", "a.mir", "--test", "test.sh"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        until(Path("pid").exists)
        process.send_signal(ending)
        said = process.communicate()[1]
    assert process.returncode == 130 and said.startswith("a.reduced.mir: interrupted; from 12 to 11 lines")
    assert Path("a.reduced.mir").read_text() == CHECKED + BODY and has_ended()


def test_progress_is_shown_on_a_terminal():
    program(
        "test.sh", '[ ! -e seen ] || [ -e slept ] || { touch slept; sleep 1; }; touch seen; grep -q LGHI "$1"'
    )
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "mirls", "reduce", "a.mir", "--test", "test.sh"]
    with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb") as screen:
        subprocess.run(command, stderr=screen, check=True)
        assert b"12 lines after 2 runs; trying comments" in terminal.read(4096)


def test_the_chosen_finding_is_kept():
    text = CHECKED + BODY.replace("LGR", "LGQ").replace("LGHI", "LGHJ")
    for line, kept, gone in ([], "LGQ", "LGHJ"), (["--line", "9"], "LGHJ", "LGQ"):
        result = reduce("--rule", "unknown-opcode", *line, "-o", "-", text=text).out
        assert kept in result and gone not in result


def test_a_finding_of_a_later_run_line_and_of_a_rule_that_is_off():
    write("mirls.toml", '[rules]\nunknown-opcode = "off"\n')
    other = f"# RUN: {LLC.replace('s390x', 'aarch64')}\n"
    text = f"# RUN: {LLC}\n{other}---\nname: f\nbody: |\n  bb.0:\n    Return\n  bb.1:\n    Return\n...\n"
    result = reduce("--rule", "unknown-opcode", "-o", "-", text=text).out
    assert result == f"{other}---\nname: f\nbody: |\n  bb.0:\n    Return\n...\n"


def test_a_crash_is_not_traded_for_another():
    lines = [
        'case "$*" in *-O0*) exit 0;; esac; for word; do [ -f "$word" ] && file=$word; done',
        'grep -q LGR "$file" && echo "LLVM ERROR: cannot copy %$(wc -l < "$file")" >&2 && exit 1',
        'echo "LLVM ERROR: another" >&2; exit 1',
    ]
    program("bin/llc", "\n".join(lines))
    runs = f"# RUN: {LLC} -O0\n# RUN: not {LLC}\n# RUN: {LLC} -O1\n"
    done = reduce("--crash", "--bin", "bin", "-o", "-", text=runs + BODY)
    assert done.out.startswith(f"# RUN: not {LLC}\n---") and done.out.endswith("LGR $r2d\n...\n")
    assert "llc crashes with LLVM ERROR: cannot copy %_" in done.err


def test_a_real_crash_with_a_command_that_prepares_the_input():
    runs = "# RUN: sed s/s32/s7/ %s > %t.mir\n# RUN: llc -mtriple=aarch64 -run-pass=legalizer -o - %t.mir\n"
    code = """
        %0:_(s32) = G_IMPLICIT_DEF
        %1:_(s32) = G_FADD %0, %0
        %2:_(s64) = G_ANYEXT %1
        %3:_(s64) = G_CONSTANT i64 1
        $x0 = COPY %2
        $x1 = COPY %3
        RET_ReallyLR implicit $x0, implicit $x1
    """
    done = reduce("--crash", "--bin", real_tools(), "-o", "-", text=runs + complete(code))
    assert done.status == 0 and "llc crashes with LLVM ERROR: unable to legalize" in done.err
    assert done.out.startswith(runs) and "G_FADD" in done.out and "G_CONSTANT" not in done.out


def test_what_does_not_crash_is_explained():
    for text, message in (
        (BODY, "no `RUN:` line calls llc"),
        (INPUT, "does not crash on any `RUN:` line\n"),
        (INPUT.replace("LGHI", "LGHJ"), "it fails: error: "),
    ):
        done = reduce("--crash", "--bin", real_tools(), text=text)
        assert done.status == 2 and message in done.err


def test_crashes_are_told_apart():
    def stack(*addresses, name="Greedy"):
        frames = [f"{n} libLLVM.so 0x00007f00{address:08x}" for n, address in enumerate([1, 2, *addresses])]
        frames.insert(2, "2 libc.so.6 0x00007f0000000999")
        return crash_in(-11, f"Stack dump:\n2. Running pass '{name}' on function '@f'\n" + "\n".join(frames))

    assert stack(0x1123, 0x1456) == stack(0x9123, 0x9456) != stack(0x1124, 0x1456)
    assert stack(0x1123) != stack(0x1123, name="Fast")
    bad = "*** Bad machine code: Using an undefined physical register ***\n"
    assert crash_in(-6, f"# After Greedy\n{bad}") != crash_in(-6, bad)
    assert crash_in(1, "error: unknown register name") == crash_in(0, bad) == ()


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("", "llc -run-pass=machine-cse -mtriple=s390x -verify-machineinstrs -o - %s"),
        (f"# RUN: {LLC} -O1\n", "llc -run-pass=machine-cse -mtriple=s390x -o - %s -O1"),
        (
            f"# RUN: {LLC}\n# RUN: llc -mtriple=s390x -passes=machine-cse -o - %s\n",
            "llc -mtriple=s390x -passes=machine-cse -o - %s",
        ),
    ],
    ids=["none", "another", "its own"],
)
def test_what_a_pass_does_to_a_line_becomes_a_test_of_that_pass(run, expected):
    line = 10 + run.count("\n")
    flags = f"--pass machine-cse --line {line} --triple s390x --bin {real_tools()} -o -"
    done = reduce(*flags.split(), text=run + TWICE)
    assert done.out.startswith(f"# RUN: {expected}\n---") and "machine-cse removes it" in done.err
    assert done.out.count("LLGCR") == 2 and " ; machine-cse changes this line\n" in done.out
    assert "LGHI" not in done.out and "Return" not in done.out


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("machine-cse", 10, "machine-cse leaves line 10 as it is"),
        ("machine-cse", 3, "line 3 holds no instruction"),
        ("machine-cse", 99, "line 99 holds no instruction"),
        ("nonesuch", 10, "nonesuch is not registered"),
        ("two words", 10, "is not a pass's name"),
    ],
)
def test_a_pass_or_a_line_that_will_not_do(name, line, message):
    done = reduce("--pass", name, "--line", line, "--bin", real_tools(), text=CHECKED + TWICE)
    assert done.status == 2 and message in done.err
