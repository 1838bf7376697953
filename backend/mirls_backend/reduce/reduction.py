"""Takes the steps in turn, from the largest, until none removes anything."""

from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

from mirls_backend.engine import CheckedFile, Options
from mirls_backend.engine.functions import Pause
from mirls_backend.reduce import code, header, outline
from mirls_backend.reduce.details import details
from mirls_backend.reduce.parts import Parts
from mirls_backend.reduce.search import Search, Test
from mirls_backend.reduce.tidy import renumbered, tidied

_Step = tuple[str, Callable[[CheckedFile], Parts[Any]] | None]
"""What it removes, and what lists that. With None, the file is tidied."""


class NotInterestingError(Exception):
    """The input does not pass the test."""


class Reduction:
    """`text` has always passed the test once `has_begun`, so `run` may be cancelled at any time."""

    def __init__(
        self,
        text: str,
        options: Options,
        test: Test,
        *,
        jobs: int = 1,
        keeps_comment: Callable[[str], bool] = lambda comment: False,
        pause: Pause = lambda: None,
    ) -> None:
        self._search = Search(text.replace("\r\n", "\n").rstrip("\n") + "\n", options, test, jobs, pause)
        self._keeps_comment = keeps_comment
        self.input = self._search.best
        self.has_begun = False
        self.step = "the input"

    @property
    def best(self) -> CheckedFile:
        return self._search.best

    @property
    def text(self) -> str:
        return self.best.text

    @property
    def runs(self) -> int:
        """Of the test."""
        return self._search.runs

    async def run(self) -> None:
        search = self._search
        if not await search.passes(search.best):
            raise NotInterestingError
        self.has_begun = True
        steps, idle = self._steps(), 0
        for self.step, parts_of in cycle(steps):
            before = search.best.text
            if parts_of:
                await search.remove(parts_of(search.best))
            else:
                await search.take_first(tidied(search.best))
            idle = idle + 1 if search.best.text == before else 1
            if idle == len(steps):
                break
        self.step = "numbers"
        await search.take_first([renumbered(search.best)], may_grow=True)

    def _steps(self) -> list[_Step]:
        return [
            ("comments", partial(outline.comments, is_kept=self._keeps_comment)),
            ("functions", outline.functions),
            ("IR", None),
            ("keys", header.keys_about_code),
            ("blocks", code.blocks),
            ("instructions", code.instructions),
            ("blocks", code.labels),
            ("operands", details),
            ("registers", code.fillers),
            ("registers", code.twins),
            ("keys", header.unused_entries),
            ("keys", header.keys),
            ("keys", header.entries),
            ("IR", None),
            ("IR", outline.ir_lines),
            ("lines", outline.unread_lines),
        ]
