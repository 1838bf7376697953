"""Collects garbage while the user is not waiting.

A model is full of cycles, so only the collector frees what an edit has replaced. Left to itself, it would
walk a large model again and again, and hold up an edit for ten times its cost. So what comes in bulk is
frozen, which hides it from the frequent passes, and is thawed only for a rare one.
"""

import asyncio
import gc
import time

_SHORT_REST_SECONDS = 0.1
_LONG_REST_SECONDS = 3.0
_BULK = 50_000
"""This many objects are worth freezing."""

# So that a client that never rests cannot use up the memory:
_MOST_BATCHES = 12
_MOST_NEW = 1_000_000
_MOST_FROZEN = 2_000_000


class Collector:
    def __init__(self) -> None:
        self._timer: asyncio.TimerHandle | None = None
        self._batches = 0
        """Of messages, since the last pass."""
        self._frozen = 0
        """How many frozen objects may be garbage."""

    def start(self) -> None:
        gc.set_threshold(_MOST_NEW, 1, 1)
        gc.freeze()

    def note_messages(self) -> None:
        self._batches += 1
        if self._batches >= _MOST_BATCHES:
            self._collect_new()
        self._after_rest(_SHORT_REST_SECONDS)

    def note_closed_document(self) -> None:
        self._frozen += _BULK

    def _after_rest(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._wake, seconds, time.process_time())

    def _wake(self, seconds: float, earlier_work: float) -> None:
        if time.process_time() - earlier_work > seconds / 10:
            self._after_rest(seconds)
        elif self._batches:
            self._collect_new()
            self._after_rest(_LONG_REST_SECONDS)
        elif self._frozen:
            self._collect_all()

    def _collect_new(self) -> None:
        self._batches, count = 0, len(gc.get_objects())
        if count < _BULK:
            gc.collect()
        elif self._frozen + count < _MOST_FROZEN:
            self._frozen += count
            gc.freeze()
        else:
            self._collect_all()

    def _collect_all(self) -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._frozen = 0
