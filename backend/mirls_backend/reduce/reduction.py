"""Takes the steps in turn, from the largest, until none removes anything."""

from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

from mirls_backend.engine import CheckedFile, Engine
from mirls_backend.reduce import code, header, outline
from mirls_backend.reduce.details import details
from mirls_backend.reduce.parts import Parts
from mirls_backend.reduce.search import Search, Test
from mirls_backend.reduce.tidy import renumbered, tidied

_Step = tuple[str, Callable[[CheckedFile], Parts[Any]] | None]
"""What it removes, and what lists that. With None, the file is tidied."""


class Reduction:
    """Of a text that passes the test. So does `best` at all times, and `run` may be cancelled."""

    def __init__(
        self,
        text: str,
        engine: Engine,
        test: Test,
        *,
        jobs: int = 1,
        keeps_comment: Callable[[str], bool] = lambda comment: False,
        cuts_ir: bool = True,
    ) -> None:
        """Without `cuts_ir`, no single line goes from the IR: only LLVM can tell if the rest is valid."""
        self._search = Search(text, engine, test, jobs)
        self._keeps_comment = keeps_comment
        self._cuts_ir = cuts_ir
        self.step = "comments"

    @property
    def best(self) -> CheckedFile:
        return self._search.best

    async def run(self) -> None:
        search = self._search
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
            *[("IR", outline.ir_lines)] * self._cuts_ir,
            ("lines", outline.unread_lines),
        ]
