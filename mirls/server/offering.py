"""Tells that an edit may have left the FileCheck lines behind, and offers to update them."""

import asyncio

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mirls.errors import UserError
from mirls.server import updating
from mirls.server.commands import Json
from mirls.server.core import Server, command
from mirls.server.documents import Document
from mirls_backend.tables import TablesError

_OFFER = "mirls.offerUpdate"
_CHOICE = types.MessageActionItem("Update checks")
_SECONDS_FOR_THE_EDIT = 0.1
"""A prompt may block an editor, which must have had the edit by then."""
_offers: set[asyncio.Task[None]] = set()


def offer_afterwards(document: Document, note: str) -> types.Command | None:
    """For a code action, whose command an editor runs once it has applied the edit."""
    arguments = [{"uri": document.uri, "note": note}]
    return types.Command(_CHOICE.title, _OFFER, arguments=arguments) if note else None


@command(_OFFER)
def offer(server: Server, argument: Json) -> None:
    offer_update(server, server.document(str(argument.get("uri"))), str(argument.get("note", "")))


def offer_update(server: Server, document: Document, note: str) -> None:
    """It runs nothing unless the user accepts."""
    if not note:
        return
    message = f"{note[0].upper()}{note[1:]}."
    if _guards_commands(server):
        server.tell(f'{message} Choose "{_CHOICE.title}" at the top of the file.')
    elif server.client_has("window.show_message") is None:
        server.tell(f"{message} The command `{updating.update.name}` updates them.")
    else:
        _offers.add(task := asyncio.ensure_future(_ask(server, document.uri, message)))
        task.add_done_callback(_offers.discard)


def _guards_commands(server: Server) -> bool:
    """The VS Code extension, known by a setting of its own, runs nothing in an untrusted workspace.

    Only it knows whether this is one, so the update must start there and not from an answer to the server.
    """
    return "pythonPath" in server.initial_options


async def _ask(server: Server, uri: str, message: str) -> None:
    await asyncio.sleep(_SECONDS_FOR_THE_EDIT)
    question = types.ShowMessageRequestParams(
        types.MessageType.Warning, message.replace("](", "] ("), [_CHOICE]
    )
    try:
        if await server.window_show_message_request_async(question):
            await updating.update.run(server, {"uri": uri})
    except (JsonRpcException, UserError, TablesError) as problem:
        server.tell(f"The checks are not updated: {problem}")
