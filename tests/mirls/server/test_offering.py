import asyncio

import pytest
from lsprotocol import types

from mirls.server.factory import create_server
from mirls.server.offering import offer_update
from tests.backend.following.support import lit_test

pytestmark = pytest.mark.asyncio(loop_scope="session")

TEST = lit_test(
    """
    ---
    name: f
    body: |
      bb.0:
        ; CHECK: /* é𝄞 */ %sum:gr32bit = L $r2d, 5000, $noreg
        ; CHECK: $r2l = L $r2d, 8000, $noreg
        ; CHECK-NOT: spill
        %sum:gr32bit = L $r2d, 5000, $noreg
        $r2l = L $r2d, 8000, $noreg
    ...
    """,
    "-run-pass=machine-cp",
)


@pytest.fixture
def offers(editor):
    """Each is accepted."""
    asked = asyncio.Queue()

    def accept(params):
        asked.put_nowait(params)
        return params.actions[0]

    editor.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(accept)
    yield asked
    del editor.client.protocol.fm.features[types.WINDOW_SHOW_MESSAGE_REQUEST]


def at(place):
    head, _, tail = TEST.rpartition(place.replace("‸", ""))
    return head + place + tail


async def test_a_rename_changes_the_checks_in_the_same_edit(editor):
    buffer = editor.open(at("%‸sum"), is_whole=True)
    assert buffer.with_edits(await buffer.ask_here("rename", newName="all")) == TEST.replace("%sum", "%all")


async def test_an_accepted_offer_runs_the_update(editor, offers, messages):
    buffer = editor.open(at("name: ‸f"), is_whole=True)
    await buffer.ask_here("rename", newName="spill")
    offer = await asyncio.wait_for(offers.get(), 60)
    assert offer.message.startswith("Renamed, but the FileCheck lines may need updating: line 8")
    assert [choice.title for choice in offer.actions] == ["Update checks"]
    # No checkout holds this test, so the update finds no script.
    await asyncio.wait_for(editor.client.wait_for_notification(types.WINDOW_SHOW_MESSAGE), 60)
    assert "mirls.updateScript" in messages[-1].message


async def test_a_fix_makes_its_offer_once_it_is_applied(editor):
    buffer = editor.open(at("$r2d, ‸8000"), is_whole=True)
    fix = (await buffer.actions())["quickfix.long-displacement"]
    assert await buffer.after(fix) == TEST.replace("$r2l = L ", "$r2l = LY ")
    assert fix.command.command in editor.capabilities.execute_command_provider.commands
    assert "the fix on line 10" in fix.command.arguments[0]["note"]


async def test_vs_code_is_left_to_start_the_update_itself():
    """It alone knows whether the workspace is trusted."""
    server, told = create_server(), []
    server.initial_options = {"pythonPath": ""}
    server.tell = told.append
    offer_update(server, None, "the FileCheck lines may need updating")
    assert told == ['The FileCheck lines may need updating. Choose "Update checks" at the top of the file.']
