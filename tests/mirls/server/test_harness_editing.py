"""Each request once in RUN and FileCheck lines. tests/backend/ide/harness has the features in depth."""

import pytest
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio(loop_scope="session")

TEST = """\
# é𝄞 RUN: llc -mtriple=s390x-linux-gnu -run-pass=machine-cp -o - %s | FileCheck %s
---
name: f
body: |
  bb.0:
    ; é𝄞 CHECK: [[A:%[0-9]+]]:gr64bit = LGHI 1
    ; é𝄞 CHECK-NEXT: [[B:.*]] = COPY [[A]]
    %0:gr64bit = LGHI 1
    $r2d = COPY %0
    Return implicit $r2d
...
"""


def at(editor, marked, written=None):
    return editor.open(TEST.replace(written or marked.replace("‸", ""), marked, 1), is_whole=True)


def typed(character):
    return {"triggerKind": 2, "triggerCharacter": character}


async def test_hovers(editor):
    buffer = at(editor, "machine-‸cp")
    hover = await buffer.ask_here("hover")
    assert buffer.under(hover.range) == "machine-cp" and "Copy Propagation" in hover.contents.value
    assert "32767" in (await at(editor, "LG‸HI").ask_here("hover")).contents.value


async def test_a_variable(editor):
    buffer = at(editor, "[[‸A]]")
    [definition] = await buffer.ask_here("definition")
    assert (buffer.under(definition.range), definition.range.start.line) == ("A", 5)
    assert len(await buffer.ask_here("documentHighlight")) == 2
    assert (await buffer.ask_here("prepareRename")).placeholder == "A"
    assert buffer.with_edits(await buffer.ask_here("rename", newName="ONE")) == TEST.replace("[[A", "[[ONE")
    with pytest.raises(JsonRpcException, match="line 7 would read another definition"):
        await buffer.ask_here("rename", newName="B")


async def test_completion(editor):
    buffer = at(editor, "-run-pass=systemz-sh‸", "-run-pass=machine-cp")
    [item] = (await buffer.ask_here("completion")).items
    assert "-run-pass=systemz-shorten-inst -o" in buffer.with_edits([item.text_edit])
    variables = await at(editor, "COPY [[‸", "COPY [[A]]").ask_here("completion", context=typed("["))
    assert [item.text_edit.new_text for item in variables.items[:2]] == ["B]]", "A]]"]


async def test_the_keys_that_open_a_list_there_open_none_in_a_body(editor):
    assert not (await at(editor, "$r2d =‸").ask_here("completion", context=typed("="))).items
    dashed = at(editor, "Return implicit-‸", "Return implicit $r2d")
    assert "implicit-def" in [
        each.label for each in (await dashed.ask_here("completion", context=typed("-"))).items
    ]
