"""Standard input and output."""

import asyncio
import json
import os
import re
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pygls.exceptions import JsonRpcException, JsonRpcParseError
from pygls.io_ import StdoutWriter

from mirls.server.core import Server
from mirls.server.interruption import Arrivals

_HEADERS = re.compile(rb"(?i)Content-Length: *(\d{1,18})\r\n(?:[^\r\n]+\r\n)*\r\n")
_NOT_JSON = object()

_Batch = list[Any] | None
"""The messages that arrived together; None once the input has ended."""


def run_on_stdio(server: Server) -> int:
    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    server.collector.start()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        asyncio.run(_handle_messages(server))
    return 0 if server.is_shut_down else 1


async def _handle_messages(server: Server) -> None:
    """Every message that is waiting is dispatched before any is worked on, so that edits merge."""
    loop = asyncio.get_running_loop()
    batches: asyncio.Queue[_Batch] = asyncio.Queue()

    def deliver(batch: _Batch) -> None:
        loop.call_soon_threadsafe(batches.put_nowait, batch)

    threading.Thread(target=_read_messages, args=(server.arrivals, deliver), daemon=True).start()
    while (batch := await batches.get()) is not None:
        for message in batch:
            _dispatch(server, message)
            if server.has_exited:
                return
        server.collector.note_messages()


def _dispatch(server: Server, message: Any) -> None:
    server.arrivals.dispatch(message)
    try:
        if message is _NOT_JSON:
            server.protocol.refuse(None, JsonRpcParseError("the message is not JSON"))
        else:
            server.protocol.handle_message(message)
    except BrokenPipeError:
        raise
    except Exception as bug:
        server.report_server_error(bug, JsonRpcException)


def _read_messages(arrivals: Arrivals, deliver: Callable[[_Batch], None]) -> None:
    """pygls's own readers run on the event loop, or handle what they read; neither can interrupt work."""
    unread = bytearray()
    with suppress(RuntimeError):  # The loop has ended.
        try:
            while data := os.read(sys.stdin.fileno(), 1 << 20):
                unread += data
                if batch := _take_messages(unread):
                    for message in batch:
                        arrivals.note(message)
                    deliver(batch)
        finally:
            deliver(None)


def _take_messages(unread: bytearray) -> list[Any]:
    """Removes those that are whole."""
    messages = []
    while (headers := _HEADERS.search(unread)) and (end := headers.end() + int(headers[1])) <= len(unread):
        try:
            messages.append(json.loads(unread[headers.end() : end]))
        except (ValueError, RecursionError):
            messages.append(_NOT_JSON)
        del unread[:end]
    return messages
