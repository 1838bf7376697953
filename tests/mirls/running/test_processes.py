"""However a run ends, its processes and folders go."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mirls.running.shell import Shell
from mirls.running.testing import output_of_llc, run_test
from mirls.running.tools import find_tools
from tests.mirls.cli.command import write
from tests.mirls.running.support import BODY, CHECKED, LLC, program, real_tools, verdicts

# Its child leaves the process group and the session, and outlives its parent.
ESCAPE = '(setsid sh -c \'echo $$ > "$0.new"; mv "$0.new" "$0"; exec sleep 600\' "$1" >/dev/null 2>&1 &)'
HANGS = "RUN: llc %S/pid"


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def has_ended():
    return not os.path.exists(f"/proc/{int(Path('pid').read_text())}")


@pytest.fixture(autouse=True)
def hanging_llc():
    program("bin/llc", f"{ESCAPE}; sleep 600")


def test_a_hung_command_times_out_and_the_next_test_runs():
    write("a.mir", f"{HANGS}\nXFAIL: *")
    write("b.mir", "RUN: true")
    assert verdicts("--bin", "bin", "--timeout", "1", "-j1", ".") == {"a.mir": "TIMEOUT", "b.mir": "PASS"}
    assert has_ended()


def test_a_test_that_passes_leaves_nothing_running():
    program("bin/llc", f'{ESCAPE}; until [ -e "$1" ]; do sleep 0.01; done')
    write("a.mir", HANGS)
    assert verdicts("--bin", "bin", "a.mir") == {"a.mir": "PASS"}
    assert has_ended()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_end_of_mirls_ends_the_tools(ending, tmp_path):
    write("a.mir", HANGS)
    os.mkdir("temporary")
    start = "import signal, mirls.cli; signal.signal(signal.SIGINT, signal.default_int_handler); mirls.cli.launch()"
    with subprocess.Popen(
        [sys.executable, "-c", start, "test", "--bin", "bin", "a.mir"],
        env={**os.environ, "TMPDIR": str(tmp_path / "temporary")},
        stderr=subprocess.PIPE,
    ) as process:
        until(Path("pid").exists)
        process.send_signal(ending)
        assert process.communicate()[1] == b""
    assert process.returncode == (130 if ending == signal.SIGINT else -ending)
    until(lambda: has_ended() and not os.listdir("temporary"))


def test_cancelling_ends_the_tools_and_the_shell_goes_on():
    async def session():
        async with Shell() as shell:
            tools = find_tools("a.mir", "bin")
            running = asyncio.create_task(run_test(shell, tools, "a.mir", HANGS))
            await asyncio.to_thread(until, Path("pid").exists)
            running.cancel()
            await asyncio.wait([running])
            assert running.cancelled() and has_ended()
            return await run_test(shell, tools, "a.mir", "RUN: true")

    assert asyncio.run(session()).verdict == "PASS"


def ask(function, text, *arguments):
    async def session():
        async with Shell() as shell:
            return await function(shell, find_tools("t/a.mir", real_tools()), "t/a.mir", text, *arguments)

    return asyncio.run(session())


def test_unsaved_text_is_run_in_the_place_of_its_file():
    write("t/a.mir", "saved")
    write("t/beside", "")
    text = f"{CHECKED}# RUN: cat %S/beside\n# CHECK: LGHI 1\n{BODY}"
    assert ask(run_test, text).verdict == "PASS"
    [failure] = ask(run_test, text := text.replace("LGHI 1", "LGHI 2", 1)).diagnostics
    assert failure.span.of(text) == "LGHI 2"
    assert Path("t/a.mir").read_text() == "saved" and sorted(os.listdir("t")) == ["a.mir", "beside"]


def test_the_output_of_one_run_line():
    text = (
        f"# REQUIRES: nonesuch\n# RUN: {LLC} 2>&1 | FileCheck %s\n# RUN: sed 's/LGHI 1/LGHI 2/' %s > %t.mir\n"
        f"# RUN: not llc -mtriple=s390x -run-pass=none -o /dev/null %t.mir\n{BODY}"
    )
    assert "LGHI 1" in ask(output_of_llc, text).output
    second = ask(output_of_llc, text, text.index("# RUN: not"))
    assert second.status == 0 and "LGHI 2" in second.output
    refused = ask(output_of_llc, text := text.replace("LGR", "LGX"))
    assert refused.status == 1 and [each.span.of(text) for each in refused.diagnostics] == ["LGX"]
