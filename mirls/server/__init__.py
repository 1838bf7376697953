"""The language server. Only this package knows LSP."""

import logging

from pygls.exceptions import JsonRpcException

from mirls.server.factory import create_server
from mirls.server.transport import run_on_stdio

__all__ = ["serve"]


def serve() -> int:
    """Speaks LSP on standard input and output until the client leaves, and gives the exit status."""
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_about_a_bug)
    return run_on_stdio(create_server())


def _is_about_a_bug(record: logging.LogRecord) -> bool:
    """pygls would also log each refusal with a traceback, and each cancellation that comes too late."""
    is_refusal = isinstance(record.exc_info, tuple) and isinstance(record.exc_info[1], JsonRpcException)
    return record.levelno >= logging.ERROR and not is_refusal
