"""Stops work that a later message has made pointless.

Work runs on the event loop, which meanwhile handles nothing. So the thread that reads the messages notes
edits and cancellations as they come, and the work looks at those notes whenever it pauses.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from lsprotocol import types

from mirls_backend.engine.documents import Interrupted
from mirls_backend.engine.functions import Pause

_EDITS = (types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)


class Cancelled(Interrupted):
    code = types.LSPErrorCodes.RequestCancelled.value

    def __str__(self) -> str:
        return "the request was cancelled"


class Outdated(Interrupted):
    code = types.LSPErrorCodes.ContentModified.value

    def __str__(self) -> str:
        return "the document has changed"


class Arrivals:
    """Messages are numbered from 1 in the order that they arrive, which is the order that they start in."""

    def __init__(self) -> None:
        self._arrived = 0
        self._dispatched = 0
        self._last_edits: dict[object, int] = {}
        self._cancellations: dict[object, int] = {}
        self._current: ContextVar[int] = ContextVar("message", default=0)
        """The last message that the running task has taken into account."""

    def note(self, message: Any) -> None:
        """For the reading thread. The message may be malformed."""
        self._arrived += 1
        match message:
            case {"method": method, "params": {"textDocument": {"uri": str(uri)}}} if method in _EDITS:
                self._last_edits[uri] = self._arrived
            case {"method": types.CANCEL_REQUEST, "params": {"id": int() | str() as request}}:
                self._cancellations[request] = self._arrived

    def dispatch(self, message: Any) -> None:
        """Call it just before the message's task is made, which then knows its own number."""
        self._dispatched += 1
        self._current.set(self._dispatched)
        match message:
            case {"method": types.CANCEL_REQUEST, "params": {"id": int() | str() as request}}:
                self._cancellations.pop(request, None)  # From here on, pygls cancels the task.

    async def catch_up(self) -> None:
        """Lets all that has arrived by now go first."""
        arrived = self._arrived
        while self._dispatched < arrived:
            await asyncio.sleep(0)
        self._current.set(self._dispatched)
        await asyncio.sleep(0)

    def stop_if_cancelled(self, request: object) -> None:
        if self._cancellations.get(request, 0) > self._current.get():
            raise Cancelled

    def stop_if_edited(self, uri: str) -> None:
        if self._last_edits.get(uri, 0) > self._current.get():
            raise Outdated


_checks: ContextVar[tuple[Pause, ...]] = ContextVar("checks", default=())


def pause() -> None:
    """Raises `Cancelled` or `Outdated` if the running task should stop."""
    for check in _checks.get():
        check()


@contextmanager
def pausing_for(*checks: Pause) -> Iterator[None]:
    """Inside, `pause` makes these checks and no others."""
    token = _checks.set(checks)
    try:
        yield
    finally:
        _checks.reset(token)
