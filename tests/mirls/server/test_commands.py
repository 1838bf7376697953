import os

import pytest
from pygls.exceptions import JsonRpcException

from tests.support import require

pytestmark = pytest.mark.asyncio(loop_scope="session")

BRANCH = """
bb.0:
  successors: %bb.2(1), %bb.1(3)
  liveins: $cc
  /* é𝄞 */ BRC 14, 8, %bb.2, implicit $cc
bb.1:
  ‸Return
bb.2:
  Return
"""


async def test_choosing_a_target(editor):
    buffer = editor.open(BRANCH)
    status = await buffer.command("mirls.target")
    assert [status[key] for key in ("target", "cpu", "llvmVersion", "origin")] == [
        "SystemZ",
        "z15",
        22,
        "run-line",
    ]
    assert "z14" in status["choices"]["cpus"]
    [x86] = [target["triple"] for target in status["choices"]["targets"] if target["name"] == "X86"]
    chosen = await buffer.command("mirls.chooseTarget", triple=x86)
    assert (chosen["target"], chosen["origin"]) == ("X86", "chosen")
    assert "unknown-opcode" in [diagnostic.code for diagnostic in await buffer.diagnostics()]
    assert await buffer.command("mirls.chooseTarget") == status
    with pytest.raises(JsonRpcException, match="not the triple"):
        await buffer.command("mirls.chooseTarget", triple="abacus")


async def test_the_graph(editor):
    buffer = editor.open(BRANCH)
    graph = await buffer.command("mirls.controlFlowGraph", position=buffer.position(buffer.cursor))
    assert (graph["function"], graph["current"]) == ("f", 1)
    assert [block["name"] for block in graph["blocks"]] == ["bb.0", "bb.1", "bb.2"]
    assert graph["blocks"][0]["instructions"][0]["range"]["end"] == buffer.position(
        buffer.text.index("\n  bb.1")
    )
    assert [(edge["from"], edge["to"], edge["probability"]) for edge in graph["edges"]] == [
        (0, 2, 0.25),
        (0, 1, 0.75),
    ]
    assert graph["edges"][0]["condition"] and graph["edges"][1]["condition"] == "otherwise"
    assert await buffer.command("mirls.controlFlowGraph", position={"line": 0, "character": 0}) is None


@pytest.mark.parametrize(
    ("snippet", "place"),
    [
        ("bb.0:\n  $r2d = /* é𝄞 */ NOPE 1", "NOPE"),
        (
            "bb.5:\n  %9:gr64bit = LGHI 1\nbb.3:\n  %4:gr64bit = LGR %9\n  %1:gr32bit = /* é𝄞 */ LR %9\n  Return",
            "%9",
        ),
    ],
)
async def test_checking_with_llc(editor, snippet, place):
    buffer = editor.open(snippet)
    await editor.configure(llcPath=require("llc-22"))
    try:
        assert not (await buffer.command("mirls.checkWithLlc"))["accepted"]
        verdict = next(d for d in await buffer.diagnostics() if d.source == "llc")
        assert buffer.offset(verdict.range.start) == buffer.text.rindex(place)
        assert buffer.under(verdict.range) == place
        buffer.replace(buffer.text.partition("body: |\n")[2], "  bb.0:\n    Return\n")
        assert await buffer.diagnostics() == []
        assert (await buffer.command("mirls.checkWithLlc"))["accepted"]
    finally:
        await editor.configure()


async def test_llc_gets_only_the_target_flags_and_only_from_an_absolute_path(editor):
    program = editor.root / "llc"
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@" >&2\nexit 1\n')
    program.chmod(0o755)
    buffer = editor.open(
        "# RUN: llc -mtriple=s390x '-mcpu=$(echo z15)' -load=plugin.so\nname: f\n", is_whole=True
    )
    with pytest.raises(JsonRpcException, match=r"set mirls\.llcPath"):
        await buffer.command("mirls.checkWithLlc")
    try:
        await editor.configure(llcPath=os.path.relpath(program))
        with pytest.raises(JsonRpcException, match="absolute"):
            await buffer.command("mirls.checkWithLlc")
        await editor.configure(llcPath=str(program))
        arguments = (await buffer.command("mirls.checkWithLlc"))["output"].splitlines()
    finally:
        await editor.configure()
    assert arguments[:3] == ["-x=mir", "-mtriple=s390x", "-mcpu=$(echo z15)"]
    assert "-load=plugin.so" not in arguments
    reports = list(editor.client.progress_reports.values())
    assert any(
        report and report[0].title == "Checking with llc" and report[-1].kind == "end" for report in reports
    )


async def test_an_old_key_is_offered_both_the_upgrade_and_the_setting(editor, tmp_path):
    snippet = "frameInfo: { savePoint: ‸'' }\nhasEHCatchret: true\nbody: |\n  bb.0:\n"
    buffer = editor.open(snippet, (tmp_path / "old.mir").as_uri())
    here = buffer.range(buffer.cursor, buffer.cursor)
    upgrade, setting, *_ = await buffer.ask("codeAction", range=here, context={"diagnostics": []})
    assert "savePoint: []" in buffer.with_edits(upgrade.edit)
    # This client takes an action with a command for a bare command, and garbles all but its title.
    assert setting.title == "Use LLVM 20: set `llvm-version` in mirls.toml"
    await buffer.command("mirls.setLlvmVersion", llvmVersion=20)
    assert (tmp_path / "mirls.toml").read_text() == "llvm-version = 20\n"
    await editor.settle()
    assert await buffer.diagnostics() == []
