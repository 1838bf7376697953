"""Reduces a text towards a goal, with a shell for each test that runs at the same time."""

import asyncio
import os
from collections.abc import Callable
from contextlib import AsyncExitStack

from mirls.running.goals import Goal
from mirls.running.shell import DEFAULT_TIMEOUT, Shell, ShellError
from mirls.terminal import counted
from mirls_backend.engine import CheckedFile, Options
from mirls_backend.engine.functions import Pause
from mirls_backend.reduce import Reduction
from mirls_backend.source.file_check import checks_in

_REPORT_SECONDS = 0.25


class Reducer:
    """If `run` is cancelled, `reduction` still has the best text so far."""

    def __init__(
        self,
        text: str,
        options: Options,
        goal: Goal,
        jobs: int | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        pause: Pause = lambda: None,
    ) -> None:
        self._goal = goal
        # The shell that was used last is taken first, since its worker has started.
        self._shells = [Shell(timeout) for _ in range(jobs or os.cpu_count() or 1)]
        self._idle = [*self._shells]
        self.reduction = Reduction(
            goal.prepared(text),
            options,
            self._test,
            jobs=len(self._shells),
            keeps_comment=goal.keeps_comment,
            pause=pause,
        )

    async def run(self, report: Callable[[str], None] = lambda progress: None) -> None:
        async with AsyncExitStack() as stack:
            for shell in self._shells:
                await stack.enter_async_context(shell)
            stack.callback(asyncio.create_task(self._keep_reporting(report)).cancel)
            await self.reduction.run()

    async def _keep_reporting(self, report: Callable[[str], None]) -> None:
        reduction = self.reduction
        while True:
            report(
                f"{_lines(reduction.best)} after {counted(reduction.runs, 'run')}; trying {reduction.step}"
            )
            await asyncio.sleep(_REPORT_SECONDS)

    async def _test(self, candidate: CheckedFile) -> bool:
        shell = self._idle.pop()
        try:
            if not self.reduction.has_begun:
                await self._goal.learn(shell, candidate)
                return True
            try:
                return await self._goal.holds(shell, candidate)
            except ShellError:
                return False
        finally:
            self._idle.append(shell)

    def summary(self) -> str:
        reduction = self.reduction
        sizes = f"{reduction.input.text.count(chr(10)):,} to {_lines(reduction.best)}"
        return f"from {sizes} in {counted(reduction.runs, 'run')}; {self._goal.kept}"

    def note(self) -> str:
        """What is left for the user to do."""
        before, after = (len(checks_in(each)) for each in (self.reduction.input, self.reduction.best))
        if after >= before:
            return ""
        return f"{counted(before - after, 'FileCheck line')} about the old code went; write new ones"


def _lines(checked: CheckedFile) -> str:
    return counted(checked.text.count("\n"), "line")
