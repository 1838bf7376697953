"""Reduces a document's text, and gives the result as a new one."""

import asyncio
import os
from concurrent.futures import Future
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mirls.server.commands import Json, place_in
from mirls.server.core import Server, command, handles
from mirls.server.documents import Document
from mirls.server.tools import is_quiet, path_of, running_tools, show_text, tools_for

if TYPE_CHECKING:
    from mirls.running.goals import Goal
    from mirls.running.reducing import Reducer


@command("mirls.reduce")
async def reduce(server: Server, argument: Json) -> Json:
    from mirls.running.reducing import Reducer

    token = argument.get("workDoneToken")
    if not isinstance(token, str | int | None):
        raise JsonRpcInvalidParams("`workDoneToken` must be a string or a whole number")
    with running_tools(server):
        document = server.document(str(argument.get("uri")))
        reducer = Reducer(document.text.string, document.settings.options, _goal(server, document, argument))
        await _run(server, reducer, token)
    if reducer.result is None:
        return {"text": None, "summary": "Stopped before the first test had finished.", "notes": []}
    name = os.path.basename(path_of(server, document))
    first, *notes = filter(None, [*reducer.summary(), reducer.warning()])
    result = {"text": reducer.result.text, "summary": f"{name}: {first}", "notes": notes}
    if not is_quiet(argument):
        server.tell(". ".join([f"{name}: {first}", *notes]), types.MessageType.Info)
        await show_text(server, f"{name.removesuffix('.mir')}.reduced.mir", reducer.result.text)
    return result


def _goal(server: Server, document: Document, argument: Json) -> "Goal":
    from mirls.running.goals import PassingProgram, SameCrash, SameEffect, SameFinding

    path, settings, line = path_of(server, document), document.settings, None
    if argument.get("position") is not None:
        line = document.text.position(place_in(server, argument)[1]).line + 1
    match argument:
        case {"keep": "crash"}:
            return SameCrash(tools_for(server, document), path, settings.options)
        case {"keep": "rule", "name": str(name)}:
            own = (each.diagnostic.span for each in document.findings if each.diagnostic.rule.name == name)
            lines = [document.text.position(span.start).line + 1 for span in own]
            return SameFinding(name, line if line in lines else None, settings)
        case {"keep": "pass", "name": str(name)} if line:
            return SameEffect(name, line, tools_for(server, document), path, settings.options)
        case {"keep": "test", "name": str(name)} if _are_words(words := argument.get("arguments", [])):
            return PassingProgram(os.path.expanduser(name), words, path, os.path.dirname(path))
    raise JsonRpcInvalidParams(
        "`keep` must be `crash`, or else `rule`, `pass` or `test` with a `name`; `pass` needs a `position`"
    )


def _are_words(given: object) -> bool:
    return isinstance(given, list) and all(isinstance(each, str) for each in given)


async def _run(server: Server, reducer: "Reducer", token: str | int | None) -> None:
    """Cancelling the progress ends it early. Cancelling the request ends it with no result."""
    async with server.showing_progress("Reducing", token, is_cancellable=True) as progress:
        work = asyncio.create_task(reducer.run(progress.report))
        progress.cancellation.add_done_callback(lambda _: work.cancel())
        try:
            await work
        except asyncio.CancelledError:
            if not progress.cancellation.cancelled():
                raise


@handles(types.WINDOW_WORK_DONE_PROGRESS_CANCEL)
def cancel_progress(server: Server, params: types.WorkDoneProgressCancelParams) -> None:
    """pygls ignores one that comes before the command has had its turn."""
    server.work_done_progress.tokens.setdefault(params.token, Future()).cancel()
