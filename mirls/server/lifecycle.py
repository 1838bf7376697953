"""Starting and stopping."""

from lsprotocol import types

from mirls.server.core import Server, handles


@handles(types.SHUTDOWN)
def shut_down(server: Server, _: None) -> None:
    server.is_shut_down = True


@handles(types.EXIT)
def leave(server: Server, _: None) -> None:
    server.stop.set()
