"""Puts a server together."""

from inspect import isawaitable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from mirls.errors import UserError
from mirls.server import (
    actions,
    commands,
    comparing,
    completion,
    diagnostics,
    lenses,
    lifecycle,
    llvm_version,
    navigation,
    offering,
    output,
    reading,
    reducing,
    replacing,
    sync,
    testing,
    tokens,
    updating,
    writing,
)
from mirls.server.core import Handler, Run, Server
from mirls.server.diagnostics import after_diagnostics
from mirls.server.interruption import Cancelled, Outdated, pause, pausing_for
from mirls.server.logs import exporting, features, questions
from mirls.server.pictures import frames, registers
from mirls_backend.tables import TablesError

_MODULES = (
    lifecycle,
    sync,
    diagnostics,
    actions,
    navigation,
    reading,
    tokens,
    completion,
    writing,
    commands,
    comparing,
    registers,
    frames,
    llvm_version,
    lenses,
    testing,
    output,
    updating,
    reducing,
    replacing,
    offering,
    features,
    questions,
    exporting,
)
_FOR_ANY_DOCUMENT = ("textDocument/did", types.TEXT_DOCUMENT_DIAGNOSTIC)
_UNQUEUED = (types.INITIALIZE, types.SHUTDOWN, types.EXIT)


def create_server() -> Server:
    server = Server()
    handlers = [each for module in _MODULES for each in vars(module).values() if isinstance(each, Handler)]
    in_logs = {handler.name: handler.run for handler in handlers if handler.is_for_logs}
    for handler in handlers:
        if not handler.is_for_logs:
            _attach(server, handler._replace(run=_routed(handler, in_logs.get(handler.name))))
    return server


def _routed(handler: Handler, in_log: Run | None) -> Run:
    """A feature that pass logs have no handler for gives them nothing."""
    is_of_mir = handler.name.startswith("textDocument/") and not handler.name.startswith(_FOR_ANY_DOCUMENT)
    if not (in_log or is_of_mir):
        return handler.run

    def run(server: Server, params: Any) -> Any:
        uri = str(params.get("uri")) if handler.is_command else params.text_document.uri
        if not server.document(uri).is_log:
            return handler.run(server, params)
        return in_log(server, params) if in_log else None

    return run


def _attach(server: Server, handler: Handler) -> None:
    # Each message becomes a task. Tasks start in order, so a request sees just the edits sent before it,
    # and one that is still waiting can be cancelled.
    async def queued(params: Any) -> Any:
        try:
            if handler.stops_for_edits:
                with server.stopping_for_edits(params.text_document.uri):
                    await after_diagnostics(server, params.text_document.uri)
                    pause()
                    return handler.run(server, params)
            with pausing_for(server.stop_if_cancelled):
                result = handler.run(server, params)
                return await result if isawaitable(result) else result
        except (Cancelled, Outdated) as reason:
            raise JsonRpcException(str(reason), reason.code) from None
        except (UserError, TablesError) as problem:
            raise JsonRpcException(str(problem), types.LSPErrorCodes.RequestFailed.value) from None

    async def with_argument(*arguments: Any) -> Any:
        match arguments:
            case [str(uri)]:
                return await queued({"uri": uri})
            case [dict(argument)]:
                return await queued(argument)
        raise JsonRpcInvalidParams(f"{handler.name} takes one argument, an object with a `uri`")

    def at_once(params: Any) -> Any:
        return handler.run(server, params)

    if handler.is_command:
        server.command(handler.name)(with_argument)
    else:
        server.feature(handler.name, handler.options)(at_once if handler.name in _UNQUEUED else queued)
