"""Standard input and output."""

import asyncio
import os
import sys
import threading
from contextlib import suppress

from pygls.exceptions import JsonRpcException, JsonRpcParseError
from pygls.io_ import StdoutWriter, run_async

from mirls.server.core import Server


def run_on_stdio(server: Server) -> int:
    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    with suppress(BrokenPipeError, KeyboardInterrupt):
        asyncio.run(_read_messages(server))
    return 0 if server.is_shut_down else 1


async def _read_messages(server: Server) -> None:
    # pygls's own reader yields after each line. A buffered one takes in every message that is waiting
    # before any is handled, which is what lets edits be merged and requests be cancelled.
    reader = asyncio.StreamReader()
    threading.Thread(target=_feed, args=(reader, asyncio.get_running_loop()), daemon=True).start()

    def answer_failure(problem: Exception, source: type[JsonRpcException]) -> None:
        if isinstance(problem, ValueError | RecursionError):
            server.protocol.refuse(None, JsonRpcParseError("the message is not JSON"))
        else:
            server.report_server_error(problem, source)

    with suppress(asyncio.IncompleteReadError):
        await run_async(server.stop, reader, server.protocol, error_handler=answer_failure)


def _feed(reader: asyncio.StreamReader, loop: asyncio.AbstractEventLoop) -> None:
    with suppress(RuntimeError):  # The loop has ended.
        while data := os.read(sys.stdin.fileno(), 1 << 20):
            loop.call_soon_threadsafe(reader.feed_data, data)
        loop.call_soon_threadsafe(reader.feed_eof)
