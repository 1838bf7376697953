"""Sync, diagnostics, settings and code actions. `/* é𝄞 */` puts wide characters before what is tested."""

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")

SPILL = """
stack:
  - { id: 0, type: spill-slot, size: 8, alignment: 8 }
body: |
  bb.0:
    liveins: $r2d
    $r1d = /* é𝄞 */ LG $r2d, 16, $noreg :: (load (s64))
    /* é𝄞 */ ‸STG killed $r1d, %stack.0, 0, $noreg :: (store (s64) into %stack.0)
    Return
"""
NO_TARGET = "name: f\nbody: |\n  bb.0:\n    %0:gr64bit = LGHI 1\n"


def errors(diagnostics):
    return [d for d in diagnostics if d.severity == types.DiagnosticSeverity.Error]


async def test_edits_bring_and_clear_an_error(editor):
    buffer = editor.open("; \u2028 ends no line\n$r2d = /* é𝄞 */ LGHI 1\nReturn implicit $r2d")
    assert await buffer.diagnostics() == []
    buffer.replace("LGHI", "LGHJ")
    [error] = await buffer.diagnostics()
    assert (buffer.under(error.range), error.code, error.source) == ("LGHJ", "unknown-opcode", "mirls")
    fixed = buffer.with_edits((await _actions_at(buffer, "LGHJ"))["quickfix.spelling"].edit)
    assert "/* é𝄞 */ LGH" in fixed and "LGHJ" not in fixed
    for old, new in (("J", ""), ("LGH", "LGHI\n"), ("\n 1", " 1")):
        buffer.replace(old, new)
    assert await buffer.diagnostics() == []


async def _actions_at(buffer, text):
    buffer.cursor = buffer.text.index(text)
    return await buffer.actions()


async def test_an_untitled_document_has_related_places_until_it_closes(editor):
    buffer = editor.open("bb.0:\n  Return\nbb.0:\n  Return", uri=f"untitled:{editor.encoding}")
    [error] = errors(await buffer.diagnostics())
    assert error.related_information[0].location.range.start.line == error.range.start.line - 2
    buffer.close()
    await editor.settle()
    assert not editor.client.diagnostics.get(buffer.uri)


async def test_errors_of_a_test_that_should_fail_are_expected(editor):
    buffer = editor.open(
        "# RUN: not llc -mtriple=s390x %s\n" + NO_TARGET.replace("LGHI", "NOPE"), is_whole=True
    )
    [found] = await buffer.diagnostics()
    assert found.severity == types.DiagnosticSeverity.Information and "expected" in found.message


async def test_dead_definitions_and_unreachable_blocks_fade(editor):
    buffer = editor.open("bb.0:\n  /* é𝄞 */ %0:gr64bit = LGHI 1\n  Return\nbb.1:\n  Return")
    faded = [d for d in await buffer.diagnostics() if types.DiagnosticTag.Unnecessary in (d.tags or ())]
    assert [buffer.under(d.range) for d in faded] == ["%0:gr64bit", "bb.1:\n    Return"]


async def test_settings_reload(editor, messages):
    buffer = editor.open(NO_TARGET, is_whole=True)
    assert (await buffer.command("mirls.target"))["origin"] == "guess"
    try:
        await editor.configure(triple="x86_64", llvmVersion=21)
        assert errors(await buffer.diagnostics())
        assert (await buffer.command("mirls.target"))["llvmVersion"] == 21
        await editor.configure(llvmVersion=3, triple="aarch64")
        status = await buffer.command("mirls.target")
        assert (status["target"], status["llvmVersion"]) == ("AArch64", 21)
        assert [fault["message"] for fault in status["faults"]] == [messages[-1].message]
        assert "llvmVersion is 3" in messages[-1].message
    finally:
        await editor.configure()
    assert not errors(await buffer.diagnostics())
    assert (await buffer.command("mirls.target"))["faults"] == []


async def test_the_project_settings_win_and_reload(editor):
    folder = editor.root / "project"
    folder.mkdir()
    buffer = editor.open("NOPE", uri=(folder / "a.mir").as_uri())
    assert errors(await buffer.diagnostics())
    (folder / "mirls.toml").write_text('llvm-version = 22\n[rules]\nunknown-opcode = "off"\n')
    try:
        await editor.configure(llvmVersion=21)
        assert not errors(await buffer.diagnostics())
        assert (await buffer.command("mirls.target"))["llvmVersion"] == 22
    finally:
        await editor.configure()


async def test_a_broken_settings_file_shows_until_it_is_mended_and_is_not_dropped(editor, messages, tmp_path):
    file = tmp_path / "mirls.toml"

    async def save(text):
        file.write_text(text)
        editor.notify("workspace/didChangeWatchedFiles", changes=[{"uri": file.as_uri(), "type": 2}])
        status = await buffer.command("mirls.target")
        marks = [
            (mark.range.start.line, mark.message) for mark in editor.client.diagnostics.get(file.as_uri(), ())
        ]
        assert [(fault["uri"], fault["line"]) for fault in status["faults"]] == [
            (file.as_uri(), n) for n, _ in marks
        ]
        return status["llvmVersion"], marks

    buffer = editor.open("NOPE", uri=(tmp_path / "a.mir").as_uri())
    assert await save("llvm-version = 20\n") == (20, [])
    version, [(line, message)] = await save('llvm-verison = 20\n[rules]\nunknown-opcode = "off"\n')
    assert (version, line) == (20, 0) and message.startswith("there is no key")
    assert "mirls.toml:1" in messages[-1].message
    assert not errors(await buffer.diagnostics())
    later = editor.open("NOPE", uri=(tmp_path / "b.mir").as_uri())
    assert (await later.command("mirls.target"))["llvmVersion"] == 20
    assert await save("llvm-version = 21\n") == (21, [])
    assert errors(await buffer.diagnostics())


async def test_fold_to_mvc(editor):
    buffer = editor.open(SPILL)
    actions = await buffer.actions(only=["refactor"])
    assert all(kind.startswith("refactor.rewrite.") for kind in actions)
    assert "quickfix.ignore" not in await buffer.actions()
    folded = buffer.with_edits(actions["refactor.rewrite.fold-to-mvc"].edit)
    assert "MVC %stack.0, 0, 8, $r2d, 16" in folded and "STG" not in folded


async def test_a_refusal_is_shown_only_where_it_can_be(editor):
    buffer = editor.open(SPILL.replace("(load", "(volatile load"))
    refused = (await buffer.actions()).get("refactor.rewrite.fold-to-mvc")
    assert ("volatile" in refused.disabled.reason) if editor.pulls else refused is None


async def test_a_finding_can_be_ignored(editor):
    buffer = editor.open("/* é𝄞 */ ‸NOPE")
    assert "NOPE ; mirls: ignore[unknown-opcode]\n" in buffer.with_edits(
        (await buffer.actions())["quickfix.ignore"].edit
    )


async def test_a_selection_gets_a_menu_of_bounded_length(editor):
    buffer = editor.open("".join(f"CGHI undef $r2d, {n}\n" for n in range(50)))
    everything = buffer.range(0, len(buffer.text))
    actions = await buffer.ask("codeAction", range=everything, context={"diagnostics": [], "triggerKind": 2})
    assert [action.kind for action in actions].count("quickfix.add-implicit-operands") == 20


async def test_fix_all(editor):
    buffer = editor.open("$r2d = /* é𝄞 */ lghi 1\n$r3d = lghi 2\nReturn implicit $r2d, implicit $r3d")
    actions = await buffer.actions(only=["source.fixAll"])
    assert list(actions) == ["source.fixAll.mirls"]
    assert await buffer.after(actions["source.fixAll.mirls"]) == buffer.text.replace("lghi", "LGHI")


async def test_source_actions_wait_to_be_asked_for(editor):
    buffer = editor.open("bb.4:\n  /* é𝄞 */ ‸%7:gr64bit = COPY $r2d\n  Return")
    assert not [kind for kind in await buffer.actions(triggerKind=2) if kind.startswith("source")]
    actions = await buffer.actions(only=["source"])
    assert all((action.edit is None) == editor.pulls for action in actions.values())
    assert "/* é𝄞 */ %0:gr64bit" in await buffer.after(actions["source.renumber-registers"])
    assert "bb.0:" in await buffer.after(actions["source.renumber-blocks"])
    assert "bb.4:\n    liveins: $r2d\n" in await buffer.after(actions["source.recompute-live-ins"])


async def test_an_ir_function_can_be_selected(editor):
    ir = '--- |\n  target triple = "s390x-linux-gnu" ; é𝄞\n  define i64 @f() { ret ‸i64 7 }\n...\n'
    buffer = editor.open(ir, is_whole=True)
    action = (await buffer.actions())["refactor.rewrite.select-to-mir"]
    assert action.title == "Select to MIR" and "LGHI 7" in buffer.with_edits(action.edit)


async def test_a_dump_can_be_simplified(editor):
    ir = '--- |\n  target triple = "s390x-linux-gnu" ; é𝄞\n  define void @f() { ret void }\n...\n'
    dump = "---\nname: f\nlegalized: false\nregisters:\n  - { id: 4, class: gr64bit }\nbody: |\n  bb.0:\n    %4 = ‸LGHI 7\n...\n"
    buffer = editor.open(ir + dump, is_whole=True)
    simplified = await buffer.after((await buffer.actions())["source.simplify"])
    assert simplified.endswith("%s\n---\nname: f\nbody: |\n  bb.0:\n    %0:gr64bit = LGHI 7\n...\n")


async def test_every_run_line_that_must_pass_is_checked(editor):
    runs = "# RUN: llc -mtriple=s390x %s\n# RUN: llc -mtriple=x86_64 %s\n"
    buffer = editor.open(f"{runs}---\nname: f\nbody: |\n  bb.0:\n    Return\n...\n", is_whole=True)
    [error] = await buffer.diagnostics()
    assert (buffer.under(error.range), "(for the `RUN:` on line 2)" in error.message) == ("Return", True)
    buffer.replace("llc -mtriple=x86_64", "not llc -mtriple=x86_64")
    assert await buffer.diagnostics() == []
