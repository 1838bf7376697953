"""Code actions whose edits are left for `codeAction/resolve`."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

pytestmark = [
    pytest.mark.asyncio(loop_scope="session"),
    pytest.mark.parametrize("editor", ["utf-16"], indirect=True),
]
OUT_OF_ORDER = "bb.4:\n  ‸%7:gr64bit = LGHI 1\n  Return"


async def refusal_of(buffer, action):
    with pytest.raises(JsonRpcException) as refusal:
        await buffer.resolved(action)
    return refusal.value


async def test_an_action_is_refused_once_its_document_has_changed(editor):
    buffer = editor.open(OUT_OF_ORDER)
    action = (await buffer.actions())["source.renumber-registers"]
    buffer.replace("LGHI 1", "LGHI 2")
    assert (await refusal_of(buffer, action)).code == types.LSPErrorCodes.ContentModified
    assert "%0:gr64bit = LGHI 2" in await buffer.after((await buffer.actions())[action.kind])


async def test_an_action_is_refused_for_another_document_of_that_name_and_version(editor):
    buffer = editor.open(OUT_OF_ORDER)
    action = (await buffer.actions())["source.renumber-registers"]
    buffer.close()
    assert (await refusal_of(buffer, action)).code == types.LSPErrorCodes.ContentModified
    editor.open(OUT_OF_ORDER.replace("%7", "%8"), uri=buffer.uri)
    assert (await refusal_of(buffer, action)).code == types.LSPErrorCodes.ContentModified


async def test_an_obstacle_is_told_as_soon_as_it_is_known(editor):
    buffer = editor.open("bb.0:\n  ‸J %bb.1\nbb.2:")
    actions = await buffer.actions()
    assert "has an error" in actions["source.simplify"].disabled.reason
    refusal = await refusal_of(buffer, actions["source.renumber-blocks"])
    assert refusal.code == types.LSPErrorCodes.RequestFailed
    assert refusal.message == "Renumber blocks: %bb.1 is not defined"


async def test_an_action_with_nothing_to_do_says_so(editor, messages):
    buffer = editor.open("bb.0:\n  ‸Return")
    actions = await buffer.actions()
    assert "source.renumber-blocks" not in actions
    assert (await buffer.resolved(actions["source.recompute-live-ins"])).edit is None
    assert messages[-1].message == "Recompute live-ins: there is nothing to change."


async def test_data_that_the_server_did_not_give_is_invalid(editor):
    buffer = editor.open(OUT_OF_ORDER)
    action = (await buffer.actions())["source.renumber-registers"]
    for kind, data in ((action.kind, {"uri": 1}), ("source.nothing", action.data), (None, action.data)):
        refusal = await refusal_of(buffer, types.CodeAction("title", kind, data=data))
        assert refusal.code == types.ErrorCodes.InvalidParams
