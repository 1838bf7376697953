"""The language server. Only this package knows LSP."""

import gc

from mirls.server.factory import create_server
from mirls.server.transport import run_on_stdio

__all__ = ["serve"]


def serve() -> int:
    """Speaks LSP on standard input and output until the client leaves, and gives the exit status."""
    gc.set_threshold(20_000)
    return run_on_stdio(create_server())
