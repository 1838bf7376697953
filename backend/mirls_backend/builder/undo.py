"""Lets a call that fails leave no trace."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class UndoLog:
    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] = []
        self._depth = 0

    @contextmanager
    def atomically(self) -> Iterator[None]:
        """If the block raises, every change made inside it is taken back."""
        mark = len(self._undo)
        self._depth += 1
        try:
            yield
        except BaseException:
            while len(self._undo) > mark:
                self._undo.pop()()
            raise
        finally:
            self._depth -= 1
            if not self._depth:
                self._undo.clear()

    def on_failure(self, undo: Callable[[], object]) -> None:
        if self._depth:
            self._undo.append(undo)
