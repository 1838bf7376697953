"""Code lenses, and the commands that run tools, from a client that has no plugin."""

import asyncio
import os
from pathlib import Path

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from tests.editor_checkout import copy_checkout

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(loop_scope="session")
async def checkout(editor, tmp_path):
    copy_checkout(tmp_path)
    await editor.configure(toolsPath=os.path.relpath(tmp_path / "tools", editor.root))
    yield tmp_path
    await editor.configure()


@pytest.fixture
def offered(editor):
    """The edits that the server has asked the client to apply."""
    edits = []

    def apply(params):
        edits.append(params.edit)
        return types.ApplyWorkspaceEditResult(True)

    editor.client.protocol.fm.features[types.WORKSPACE_APPLY_EDIT] = apply
    return edits


def opened(editor, checkout, name="dead.mir", line_end="\n"):
    file = checkout / "llvm/test" / name
    return editor.open(file.read_text(encoding="utf-8").replace("\n", line_end), file.as_uri(), is_whole=True)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


async def test_opening_editing_saving_and_lenses_start_nothing(editor, checkout):
    buffer = opened(editor, checkout)
    buffer.replace("LGHI 7", "LGHI 8")
    editor.notify("textDocument/didSave", textDocument={"uri": buffer.uri})
    await buffer.diagnostics()
    await buffer.actions()
    await buffer.command("mirls.listRunLines")
    lenses = [(lens.range.start.line, lens.command.title) for lens in await buffer.ask("codeLens")]
    assert lenses == [(1, "Run test"), (1, "Update checks"), (3, "Show output"), (16, "Show output")]
    assert not (checkout / "started").exists()
    assert not await editor.open("---\nname: f\n", is_whole=True).ask("codeLens")


async def test_a_failure_is_on_its_line_until_the_next_edit(editor, checkout, messages):
    buffer = opened(editor, checkout, line_end="\r\n")
    buffer.replace("    $r2d = LGHI 1", "    $r2d = LGHI 2")
    [failure] = (await buffer.command("mirls.runTest"))["failures"]
    assert (failure["expected"], failure["actual"]) == ("$r2d = LGHI 1", "$r2d = LGHI 2")
    assert messages[-1].message.startswith("dead.mir fails on line 10: ")
    [mark] = [each for each in await buffer.diagnostics() if each.source == "test"]
    assert buffer.under(mark.range) == "$r2d = LGHI 1"
    buffer.replace("LGHI 2", "LGHI 1")
    assert not [each for each in await buffer.diagnostics() if each.source == "test"]


async def test_a_file_that_is_not_open_is_run_from_the_disk(editor, checkout):
    for name, verdict in ("twice.mir", "PASS"), ("skipped.mir", "UNSUPPORTED"):
        uri = (checkout / "llvm/test/Other" / name).as_uri()
        result = await editor.request("workspace/executeCommand", command="mirls.runTest", arguments=[uri])
        assert result["verdict"] == verdict


async def test_an_update_is_one_edit_of_the_unsaved_text(editor, checkout, offered):
    buffer = opened(editor, checkout, line_end="\r\n")
    buffer.replace("    $r2d = LGHI 1", "    $r2d = LGHI 2")
    result = await buffer.command("mirls.updateChecks")
    assert result["summary"] == (
        "Updated the checks of `first`: `CHECK-NEXT: $r2d = LGHI 1` is now `CHECK-NEXT: $r2d = LGHI 2`."
    )
    [edit] = offered
    assert buffer.with_edits(edit) == buffer.text.replace("LGHI 1", "LGHI 2")


async def test_an_update_is_refused_after_an_edit(editor, checkout, offered):
    buffer = opened(editor, checkout)
    buffer.replace("    $r2d = LGHI 1", "    $r2d = LGHI 2")
    (checkout / "hold").touch()
    update = asyncio.create_task(buffer.command("mirls.updateChecks"))
    await until((checkout / "started").exists)
    buffer.replace("LGHI 7", "LGHI 8")
    await buffer.ask("foldingRange")
    (checkout / "hold").unlink()
    with pytest.raises(JsonRpcException, match="changed while"):
        await update
    assert not offered


async def test_advice_names_the_editors_settings(editor, checkout, offered):
    text = (checkout / "llvm/test/dead.mir").read_text(encoding="utf-8")
    buffer = editor.open(text, f"untitled:{checkout.name}", is_whole=True)
    with pytest.raises(JsonRpcException, match=r"mirls\.updateScript"):
        await buffer.command("mirls.updateChecks")
    await editor.configure(toolsPath=str(checkout), updateScript=str(checkout))
    with pytest.raises(JsonRpcException, match=r"no `llc`.*mirls\.toolsPath"):
        await buffer.command("mirls.updateChecks")
    await editor.configure(llcPath=str(checkout / "tools/llc"), updateScript=str(checkout))
    assert (await buffer.command("mirls.updateChecks"))["summary"] == "The checks are up to date."


async def test_the_output_opens_as_a_diff(editor, checkout):
    buffer = opened(editor, checkout)
    await buffer.command("mirls.showOutput")
    lines = Path(to_fs_path(editor.client.shown_documents[-1].uri)).read_text().splitlines()
    assert [line for line in lines[3:] if line[0] != " "] == ["-    %0:gr64bit = LGHI 7"]
    assert len(lines) < 12


async def test_the_output_follows_flags_but_no_new_command(editor, checkout):
    buffer = opened(editor, checkout)
    first = await buffer.command("mirls.showOutput", quiet=True)
    again = {"quiet": True, "following": first["following"], "function": "first"}
    buffer.replace("dead-mi-elimination", "none -mcpu=z15")
    assert "LGHI 7" in (await buffer.command("mirls.showOutput", **again))["after"]
    buffer.replace("-o -", "-o - -stats-file=a")
    with pytest.raises(JsonRpcException, match="commands have changed"):
        await buffer.command("mirls.showOutput", **again)
