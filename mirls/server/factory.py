"""Puts a server together."""

from inspect import isawaitable
from typing import Any

from lsprotocol import types

from mirls.server import actions, lifecycle, sync
from mirls.server.core import Handler, Server

_MODULES = (lifecycle, sync, actions)


def create_server() -> Server:
    server = Server("0.1.0")
    for module in _MODULES:
        for handler in vars(module).values():
            if isinstance(handler, Handler):
                _attach(server, handler)
    return server


def _attach(server: Server, handler: Handler) -> None:
    # Each message becomes a task. Tasks start in order, so a request sees just the edits sent before it,
    # and one that is still waiting can be cancelled.
    async def queued(params: Any) -> Any:
        result = handler.run(server, params)
        return await result if isawaitable(result) else result

    def at_once(params: Any) -> Any:
        return handler.run(server, params)

    server.feature(handler.method, handler.options)(at_once if handler.method == types.EXIT else queued)
