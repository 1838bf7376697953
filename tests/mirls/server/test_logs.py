"""Pass logs, through the server."""

import re

import pytest
from pygls.exceptions import JsonRpcException

from mirls_backend.pipeline import Log
from tests.editor_checkout import copy_checkout
from tests.listings import CLEAN, FAULTY, real_log

pytestmark = pytest.mark.asyncio(loop_scope="session")


def open_log(editor, text):
    return editor.open(text, is_whole=True, language="mirlog")


async def checked(log):
    """The list of passes and the diagnostics, once the check has ended."""
    listed = await log.command("mirls.listPasses", wait=True)
    return listed, await log.diagnostics()


async def test_a_fault_is_marked_once_with_its_pass_and_follows_edits(editor):
    log = open_log(editor, "é𝄞\n" + FAULTY)
    listed, (found,) = await checked(log)
    assert (log.under(found.range), found.message.partition(":")[0]) == ("%7:gr32", "after machine-cse")
    assert listed["summary"] == "`f` first goes wrong after machine-cse."
    rows = [
        (row["label"], row["change"], [each["line"] for each in row["faults"]]) for row in listed["passes"]
    ]
    assert rows == [
        ("finalize-isel", "first dump", []),
        ("machine-cse", "+1 -1", [found.range.start.line + 1]),
        ("machine-sink", "", []),
    ]
    log.replace("%7", "%2")
    listed, (found,) = await checked(log)
    assert found.message.startswith("after machine-sink: ")
    log.replace("%7", "%2")
    listed, found = await checked(log)
    assert (listed["summary"], found) == ("No errors or warnings in 3 dumps.", [])


async def test_the_same_text_as_mir_is_offered_a_conversion(editor):
    assert [each.code for each in await editor.open(CLEAN, is_whole=True).diagnostics()] == ["not-mir"]


async def test_reading_a_log(editor):
    log = open_log(editor, CLEAN.replace("$eax = COPY %2", "$eax = COPY %‸2", 1))
    assert "on line 17" in (await log.ask_here("hover")).contents.value
    assert [each.range.start.line for each in await log.ask_here("definition")] == [16]
    assert len(await log.ask_here("references", context={"includeDeclaration": False})) == 2
    assert [log.under(each.range) for each in await log.ask_here("documentHighlight")] == ["%2"] * 3
    (function,) = await log.ask("documentSymbol")
    assert [each.name for each in function.children] == ["finalize-isel", "greedy", "greedy,1"]
    assert (0, 26) in [(each.start_line, each.end_line) for each in await log.ask("foldingRange")]
    assert "base:" in [each.label for each in await log.ask("inlayHint", range=log.range())]
    graph = await log.command("mirls.controlFlowGraph", position=log.position(log.cursor))
    assert (graph["pass"], graph["current"], len(graph["edges"])) == ("after finalize-isel", 1, 1)
    last = graph["blocks"][1]["instructions"][-1]
    assert (last["text"], last["range"]["start"]) == ("RET 0, $eax", {"line": 24, "character": 2})


async def test_nothing_offers_to_edit_a_log(editor):
    log = open_log(editor, FAULTY.replace("%7", "%‸7", 1))
    assert await log.ask_here("prepareRename") is None
    assert await log.ask("formatting", options={"tabSize": 2, "insertSpaces": True}) is None
    assert await log.ask("codeAction", range=log.range(), context={"diagnostics": []}) is None
    with pytest.raises(JsonRpcException, match="not for a pass log"):
        await log.command("mirls.diff", oldText="")
    with pytest.raises(JsonRpcException, match="is for a pass log"):
        await editor.open("Return").command("mirls.listPasses")


async def test_the_target_is_guessed_or_chosen(editor):
    status = await open_log(editor, CLEAN).command("mirls.target")
    assert (status["target"], status["origin"], status["cpu"]) == ("X86", "guess", "")
    log = open_log(
        editor, "# Machine code for function f: IsSSA\nbb.0:\n  %0:_(s32) = COPY %1:_(s32)\n  KILL\n"
    )
    assert (await log.command("mirls.target"))["target"] is None
    assert "does not show its target" in (await checked(log))[0]["summary"]
    status = await log.command("mirls.chooseTarget", triple="aarch64")
    assert (status["target"], status["origin"]) == ("AArch64", "chosen")
    assert "not checked" not in (await checked(log))[0]["summary"]
    assert "no listing" in (await checked(open_log(editor, "")))[0]["summary"]


async def test_questions(editor):
    log = open_log(editor, FAULTY.replace("COPY %7", "COPY %‸7", 1))
    here = log.position(log.cursor)
    (row,) = (await log.command("mirls.findInPasses", text="%7"))["passes"]
    assert (row["label"], row["lines"]) == (
        "machine-cse",
        [{"line": here["line"] + 1, "text": "$eax = COPY %7:gr32"}],
    )
    story = await log.command("mirls.followRegister", position=here)
    assert [(row["label"], row["message"]) for row in story["passes"]] == [
        ("machine-cse", "%7 first appears")
    ]
    diff = await log.command("mirls.diffPass", position=here)
    assert diff == await log.command("mirls.diffPass", **{"pass": "machine-cse"})
    assert diff["before"]["text"].replace("COPY %2", "COPY %7") == diff["after"]["text"]
    assert "+  $eax = COPY %7:gr32" in diff["changes"]
    shown = await log.command("mirls.showPass", **{"pass": "1"})
    assert (shown["name"], "is a stand-in" in shown["text"]) == ("f-after-finalize-isel.mir", True)
    assert [
        each for each in await editor.open(shown["text"], is_whole=True).diagnostics() if each.severity < 4
    ] == []
    for name, more, message in [
        ("diffPass", {"pass": "1"}, "no earlier dump"),
        ("diffPass", {}, "put the cursor in a dump"),
        ("showPass", {"pass": "machine-sync"}, "`machine-sink`"),
        ("followRegister", {"register": "99"}, "has the register `%99`"),
    ]:
        with pytest.raises(JsonRpcException, match=message):
            await log.command(f"mirls.{name}", **more)


async def test_requests_are_answered_while_a_long_log_is_checked(editor):
    dumps = (CLEAN.replace("function f", f"function f{n}") for n in range(400))
    log = open_log(editor, "".join(dumps).replace("ADD32rr", "ADD‸32rr", 1))
    assert await log.ask_here("hover")
    assert (await log.command("mirls.listPasses"))["summary"] is None
    log.close()


async def test_a_test_is_made_and_run(editor, tmp_path):
    copy_checkout(tmp_path)
    text = real_log()

    async def made(text, name, tools=tmp_path / "tools"):
        await editor.configure(toolsPath=str(tools))
        log = open_log(editor, text)
        result = await log.command("mirls.makeTest", **{"pass": name})
        log.close()
        await editor.configure()
        return result["verdict"], result["text"].partition("\n")[0], result

    verdict, run_line, result = await made(text, "register-coalescer")
    assert (verdict, result["name"]) == ("same", "sum-register-coalescer.mir")
    assert " -run-pass=register-coalescer " in run_line
    verdict, run_line, _ = await made(text, "virtregrewriter")
    assert (verdict, " -stop-after=virtregrewriter " in run_line) == ("same", True)

    span = Log.of_text(text).made_by("register-coalescer", "sum").dump.span
    other = text[: span.start] + re.sub("LGHI 0", "LGHI 7", span.of(text), count=1) + text[span.end :]
    verdict, _, result = await made(other, "register-coalescer")
    assert verdict == "different"
    assert re.search(r"(?m)^-.* LGHI 7\n\+.* LGHI 0$", result["differences"])

    verdict, _, result = await made(text.replace("(register-coalescer)", "(my-own)"), "my-own")
    assert (verdict, "my-own" in result["summary"]) == ("failed", True)
    verdict, run_line, result = await made(text, "virtregrewriter", tools=tmp_path)
    assert (verdict, "mirls.toolsPath" in result["summary"], "greedy" in run_line) == ("not-run", True, True)
    assert (await made(text, "systemz-isel"))[0] == "not-run"
