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
    sync,
    testing,
    tokens,
    updating,
    writing,
)
from mirls.server.core import Handler, Server
from mirls.server.diagnostics import after_diagnostics
from mirls.server.interruption import Cancelled, Outdated, pause, pausing_for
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
    llvm_version,
    lenses,
    testing,
    output,
    updating,
    offering,
)
_UNQUEUED = (types.INITIALIZE, types.SHUTDOWN, types.EXIT)


def create_server() -> Server:
    server = Server()
    for module in _MODULES:
        for handler in vars(module).values():
            if isinstance(handler, Handler):
                _attach(server, handler)
    return server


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
