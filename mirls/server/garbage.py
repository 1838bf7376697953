"""Collects garbage while the user is not waiting.

A model is full of cycles, so only the collector frees one that an edit has replaced. Left to itself, it would
walk a large model again and again while that is being built, and hold up an edit for ten times its cost.
"""

import asyncio
import gc

_IDLE_SECONDS = 0.25
_MOST_NEW_OBJECTS = 1_000_000
"""Beyond this the collector runs at once, so that a client that never rests cannot use up the memory."""
_OBJECTS_WORTH_A_FULL_PASS = 200_000


class Collector:
    def __init__(self) -> None:
        gc.set_threshold(_MOST_NEW_OBJECTS, 1, 1)
        gc.freeze()  # Modules are never freed.
        self._timer: asyncio.TimerHandle | None = None
        self._aged = 0
        """How many objects have been passed as alive since the last full pass."""

    def run_when_idle(self) -> None:
        """Call it for each message. The wait starts after the work that has been dispatched."""
        asyncio.get_running_loop().call_soon(self._restart)

    def _restart(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._collect)

    def _collect(self) -> None:
        self._aged += gc.get_count()[0]
        if self._aged < _OBJECTS_WORTH_A_FULL_PASS:
            gc.collect(0)
        else:
            gc.collect()
            self._aged = 0
