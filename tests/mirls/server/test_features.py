"""Each request once, after wide characters. tests/backend/ide has the features in depth."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support import source
from tests.tablegen import EXAMPLE, PICO, import_text, line_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

BODY = """
bb.0:
  successors: %bb.1
  /* é𝄞 */ %0:gr64bit = LGHI 1

bb.1:
  ; CHECK: LG %0
  $r2d = /* é𝄞 */ LG %0, 8, $noreg
  Return implicit $r2d
"""


def at(text):
    return BODY.replace(text.replace("‸", ""), text)


async def test_hover(editor):
    buffer = editor.open(at("*/ L‸G %0"))
    hover = await buffer.ask_here("hover")
    assert buffer.under(hover.range) == "LG"
    assert hover.contents.kind == "markdown" and "displacement" in hover.contents.value


async def test_definition_references_and_highlights(editor):
    buffer = editor.open(at("%‸0, 8"))
    [definition] = await buffer.ask_here("definition")
    assert (buffer.under(definition.range), definition.range.start.line) == ("%0", 7)
    assert len(await buffer.ask_here("references", context={"includeDeclaration": True})) == 2
    [use] = await buffer.ask_here("references", context={"includeDeclaration": False})
    assert buffer.offset(use.range.start) == buffer.cursor - 1
    kinds = [highlight.kind for highlight in await buffer.ask_here("documentHighlight")]
    assert kinds == [types.DocumentHighlightKind.Write, types.DocumentHighlightKind.Read]


async def test_an_opcode_leads_to_its_record_and_functions_are_found(editor):
    folder = editor.root / "lib/Target/SystemZ"
    folder.mkdir(parents=True)
    (folder / "Info.td").write_text('// def LG\ndef LGR : X;\nlet a = "é" in def LG : X;\n', encoding="utf-8")
    (folder / "saved.mir").write_text("# é\n---\nname: saved_function\n", encoding="utf-8")
    added = [{"uri": folder.parent.as_uri(), "name": "lib"}]
    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": []})
    [record] = await editor.open(at("*/ L‸G %0")).ask_here("definition")
    assert record.uri == (folder / "Info.td").as_uri()
    assert record.range.start == types.Position(2, 20 if editor.encoding == "utf-8" else 19)
    editor.open("name: open_function\n", is_whole=True)
    found = {s.name: s.location.range.start for s in await editor.request("workspace/symbol", query="_FUNC")}
    assert found == {"saved_function": types.Position(2, 6), "open_function": types.Position(0, 6)}


async def test_imported_tables_lead_to_their_lines_and_are_said_to_be_old(editor, messages, tmp_path):
    file = tmp_path / "Pico.td"
    assert import_text(PICO, file=file, output=tmp_path / "tables").status == 0
    (tmp_path / "mirls.toml").write_text('tables = "tables"', encoding="utf-8")
    text = (EXAMPLE / "sum.mir").read_text(encoding="utf-8")

    async def line_for(marked):
        buffer = editor.open(
            text.replace(marked.replace("‸", ""), marked, 1), (tmp_path / "a.mir").as_uri(), True
        )
        first, *_ = await buffer.ask_here("definition")
        buffer.close()
        assert first.uri == file.as_uri()
        return first.range.start.line + 1

    places = {
        "AD‸Drr": "defm ADD",
        "$s‸p": "def SP",
        "pa‸ir": "def Pair",
        "%2.h‸i": "def hi",
        "LDR $r‸1": "def R#n",
    }
    for marked, record in places.items():
        assert await line_for(marked) == line_of(PICO, record)
    assert not messages
    file.write_text("\n\n" + PICO, encoding="utf-8")
    assert await line_for("MU‸L") == line_of(PICO, "def MUL") + 2
    await line_for("MU‸L")
    assert ["older than Pico.td" in each.message for each in messages] == [True]


async def test_rename(editor):
    buffer = editor.open(at("%‸0, 8"))
    assert buffer.under((await buffer.ask_here("prepareRename")).range) == "%0"
    renamed = buffer.with_edits(await buffer.ask_here("rename", newName="%base"))
    assert renamed == buffer.text.replace("%0:", "%base:").replace("%0,", "%base,")
    with pytest.raises(JsonRpcException, match="a register needs a number"):
        await buffer.ask_here("rename", newName="no good")


async def test_rename_moves_a_physical_register(editor):
    buffer = editor.open(
        source("liveins: $r2d, $r3d\n$r‸1d = LGR $r3d\n$r2d = LGR $r1d\nReturn implicit $r2d")
    )
    assert buffer.under((await buffer.ask_here("prepareRename")).range) == "$r1d"
    renamed = buffer.with_edits(await buffer.ask_here("rename", newName="$r4d"))
    assert renamed == buffer.text.replace("$r1d", "$r4d")
    with pytest.raises(JsonRpcException, match="callee-saved, and no prologue saves it"):
        await buffer.ask_here("rename", newName="r9d")


async def test_symbols_folds_and_selections(editor):
    buffer = editor.open(at("%‸0, 8"))
    [function] = await buffer.ask("documentSymbol")
    assert [buffer.under(symbol.selection_range) for symbol in (function, *function.children)] == [
        "f",
        "bb.0",
        "bb.1",
    ]
    assert {(5, 7), (9, 12)} <= {
        (fold.start_line, fold.end_line) for fold in await buffer.ask("foldingRange")
    }
    [selection] = await buffer.ask("selectionRange", positions=[buffer.position(buffer.cursor)])
    assert buffer.under(selection.range) == "%0"
    assert buffer.under(selection.parent.range) == "$r2d = /* é𝄞 */ LG %0, 8, $noreg"


async def test_completion(editor):
    buffer = editor.open("$r2l = /* é𝄞 */ ahi‸")
    first = (await buffer.ask_here("completion")).items[0]
    assert buffer.under(first.text_edit.range) == "ahi"
    assert first.text_edit.new_text == r"AHI ${1:lhs}, ${2:immediate}, implicit-def \$cc"


BEGUN = "# RUN: llc -mtriple=s390x\n---\nname: f\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("‸", "test run run-fail function ir"),
        ("---\n‸", ""),
        ("# a te‸", ""),
        ("--- |\n  define void @f() {\n    lo‸", ""),
        ("---\nname: f‸", ""),
        (BEGUN + "stack:\n  ‸", "spill-slot jump-table"),
        (BEGUN + "fixedStack:\n  f‸", "fixed-slot"),
        (BEGUN + "body: |\n  bb.0:\n    ‸", "bb phi"),
        ("name: no_target\nbody: |\n  bb.0:\n    ‸", "bb phi"),
        (BEGUN + "body: |\n  bb.0:\n    ; lo‸", ""),
        (BEGUN + "body: |\n  bb.0:\n    $r2d = LG $r2d, 0, $noreg ‸", "load store"),
        (BEGUN + "body: |\n  bb.0:\n    $r2d = LG $r2d, 0, $noreg :: (lo‸", ""),
        (BEGUN + "body: |\n  bb.0:\n...\n‸", "run run-fail function"),
    ],
)
async def test_snippets_are_offered_where_they_fit(editor, text, names):
    found = (await editor.open(text, is_whole=True).ask_here("completion")).items
    assert [item.label for item in found if item.kind == types.CompletionItemKind.Snippet] == names.split()


async def test_signature_help(editor):
    help = await editor.open("$r2d = /* é𝄞 */ LG $r3d, ‸").ask_here("signatureHelp")
    [signature] = help.signatures
    assert signature.label[slice(*signature.parameters[help.active_parameter].label)] == "displacement"
    assert signature.active_parameter == help.active_parameter


async def test_inlay_hints(editor):
    buffer = editor.open(BODY)
    hints = await buffer.ask("inlayHint", range=buffer.range())
    shown = [(hint.label, buffer.text[buffer.offset(hint.position) :][:2]) for hint in hints]
    assert shown == [("immediate:", "1\n"), ("base:", "%0"), ("displacement:", "8,"), ("index:", "$n")]


def decoded(buffer, data):
    legend, line, character = buffer.editor.capabilities.semantic_tokens_provider.legend, 0, 0
    for start in range(0, len(data), 5):
        lines, step, width, kind, _ = data[start : start + 5]
        line, character = line + lines, step if lines else character + step
        place = types.Range(types.Position(line, character), types.Position(line, character + width))
        yield buffer.under(place), legend.token_types[kind]


async def test_semantic_tokens(editor):
    functions = "".join(f'---\nname: {name}\nbody: |\n  bb.0:\n    INLINEASM &"é𝄞", 1\n' for name in "fgh")
    buffer = editor.open("# RUN: llc -mtriple=s390x\n" + functions, is_whole=True)
    full = await buffer.ask("semanticTokens/full")
    each = [("bb.0", "namespace"), ("INLINEASM", "function"), ('&"é𝄞"', "macro"), ("1", "number")]
    command = [("RUN:", "keyword"), ("llc", "function"), ("-mtriple", "parameter"), ("s390x", "string")]
    assert list(decoded(buffer, full.data)) == command + each * 3
    part = await buffer.ask("semanticTokens/range", range=buffer.range(buffer.text.index("name: h")))
    assert list(decoded(buffer, part.data)) == each
    buffer.replace("name: g\nbody: |\n  bb.0:\n", "name: g\nbody: |\n  bb.0:\n    Return\n")
    [edit] = (await buffer.ask("semanticTokens/full/delta", previousResultId=full.result_id)).edits
    patched = [*full.data[: edit.start], *edit.data, *full.data[edit.start + edit.delete_count :]]
    assert patched == list((await buffer.ask("semanticTokens/full")).data)
    assert edit.delete_count < len(full.data) / 2


async def test_semantic_tokens_of_run_and_check_lines_follow_the_prefixes(editor):
    buffer = editor.open(
        "# RUN: not llc -mtriple=s390x %s 2>&1 \\\r\n# RUN: | FileCheck %s --check-prefix=z\r\n"
        "# NOTE: prose\r\n# CHECK: é𝄞 LGR\r\n---\r\nname: f\r\nbody: |\r\n  bb.0:\r\n"
        "    ; z-NEXT: é𝄞 [[A:%[0-9]+]] = LGR L, $r2d, [[B]]{{$}}\r\n    Return\r\n",
        is_whole=True,
    )

    async def tokens():
        return " ".join(map("‸".join, decoded(buffer, (await buffer.ask("semanticTokens/full")).data)))

    assert await tokens() == (
        "RUN:‸keyword not‸function llc‸function -mtriple‸parameter s390x‸string %s‸macro 2>&‸operator 1‸string "
        "RUN:‸keyword |‸operator FileCheck‸function %s‸macro --check-prefix‸parameter z‸string "
        "CHECK: é𝄞 LGR‸comment bb.0‸namespace z-NEXT:‸keyword A‸typeParameter %[0-9]+‸regexp LGR‸function "
        "$r2d‸parameter B‸typeParameter {{$}}‸regexp Return‸function"
    )
    buffer.replace("prefix=z", "prefix=CHECK")
    assert (await tokens()).endswith("CHECK:‸keyword LGR‸function bb.0‸namespace Return‸function")


async def test_semantic_tokens_after_edits_are_those_of_a_fresh_document(editor):
    buffer = editor.open("; a comment\nbb.0:\n  NOPR $r0d\nbb.1:\n  /* é𝄞 */ J %bb.2\n\nbb.2:\n  Return")
    await buffer.ask("semanticTokens/full")
    for old, new in (
        ("J %bb.2", "\n    J %bb.1"),
        ("bb.0:", "; bb.0:"),
        ("NOPR", "; NOPR"),
        ("bb.1:", " bb.1:"),
    ):
        buffer.replace(old, new)
        kept = (await buffer.ask("semanticTokens/full")).data
        assert kept == (await buffer.ask("semanticTokens/range", range=buffer.range())).data
        assert kept == (await editor.open(buffer.text, is_whole=True).ask("semanticTokens/full")).data


async def test_formatting(editor):
    buffer = editor.open('INLINEASM   &"é𝄞" ,1 ; é𝄞')
    formatted = buffer.with_edits(
        await buffer.ask("formatting", options={"tabSize": 8, "insertSpaces": False})
    )
    assert '\n    INLINEASM &"é𝄞", 1 ; é𝄞\n' in formatted
