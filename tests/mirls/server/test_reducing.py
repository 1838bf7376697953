"""The command that reduces a document, from a client that has no plugin."""

import asyncio
import os
from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from tests.mirls.running.support import program
from tests.mirls.server.test_running import until

pytestmark = pytest.mark.asyncio(loop_scope="session")

CODE = "; A remark.\n$r2d = LGHI 1\n$r3d = LGHJ 2\n$r4d = LGHK 3\nReturn"


async def test_the_finding_at_the_cursor_opens_in_a_new_file(editor, messages):
    buffer = editor.open(CODE)
    position = buffer.position(buffer.text.index("LGHK"))
    result = await buffer.command("mirls.reduce", keep="rule", name="unknown-opcode", position=position)
    assert result["text"].endswith("bb.0:\n    $r4d = LGHK 3\n...\n")
    assert messages[-1].message.startswith(result["summary"])
    shown = Path(to_fs_path(editor.client.shown_documents[-1].uri))
    assert shown.name.endswith(".reduced.mir") and shown.read_text() == result["text"]


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ({}, "`keep` must be"),
        ({"keep": "pass", "name": "machine-cse"}, "needs a `position`"),
        ({"keep": "test", "name": "true", "arguments": [1]}, "`keep` must be"),
        ({"keep": "crash", "workDoneToken": []}, "`workDoneToken` must be"),
        ({"keep": "test", "name": "false"}, "does not pass the test"),
    ],
)
async def test_what_is_refused(editor, argument, message):
    with pytest.raises(JsonRpcException, match=message):
        await editor.open(CODE).command("mirls.reduce", **argument)


async def test_cancelling_the_progress_gives_the_best_so_far(editor, tmp_path):
    program(tmp_path / "test.sh", 'grep -q "$1" "$2" || { echo $$ > new; mv new pid; exec sleep 600; }')
    buffer = editor.open(CODE, (tmp_path / "a.mir").as_uri())
    goal = {"keep": "test", "name": "test.sh", "arguments": ["LGHI"], "quiet": True}
    editor.client.progress_reports["mine"] = reports = []
    work = asyncio.create_task(buffer.command("mirls.reduce", **goal, workDoneToken="mine"))
    await until(lambda: (tmp_path / "pid").exists() and "trying instructions" in str(reports))
    assert await buffer.ask("documentSymbol")
    editor.notify("window/workDoneProgress/cancel", token="mine")
    result = await work
    assert result["text"] == buffer.text.replace("    ; A remark.\n", "")
    assert result["summary"].startswith("a.mir: interrupted; ")
    assert not os.path.exists(f"/proc/{int((tmp_path / 'pid').read_text())}")


async def test_a_cancellation_right_behind_the_request_is_not_lost(editor):
    goal = {"keep": "test", "name": "sh", "arguments": ["-c", "sleep 600"], "workDoneToken": "early"}
    editor.client.progress_reports["early"] = []
    request = {"command": "mirls.reduce", "arguments": [{"uri": editor.open(CODE).uri, **goal}]}
    method = "workspace/executeCommand"
    answer = editor.client.protocol.send_request_async(method, editor.typed(method, request))
    editor.notify("window/workDoneProgress/cancel", token="early")
    assert (await asyncio.wait_for(answer, 30))["text"] is None
