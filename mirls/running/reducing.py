"""Reduces a text towards a goal, with a shell for each test that runs at the same time."""

import asyncio
import os
from collections.abc import Callable
from contextlib import AsyncExitStack

from mirls.errors import UserError
from mirls.running.goals import Goal
from mirls.running.shell import DEFAULT_TIMEOUT, Shell, TimedOutError
from mirls.terminal import counted
from mirls_backend.engine import CheckedFile, Engine, Options
from mirls_backend.reduce import Reduction
from mirls_backend.reduce.unread import what_is_unread, why_it_is_refused
from mirls_backend.source.file_check import checks_in

_REPORT_SECONDS = 0.25


class Reducer:
    def __init__(
        self,
        text: str,
        options: Options,
        goal: Goal,
        jobs: int | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> None:
        self._engine = Engine(options)
        self._input = self._engine.analyze(text.replace("\r\n", "\n").rstrip("\n") + "\n")
        if reason := why_it_is_refused(self._input):
            raise UserError(reason)
        self._goal = goal
        # The shell that was used last is taken first, since its worker has started.
        self._shells = [Shell(timeout) for _ in range(jobs or os.cpu_count() or 1)]
        self._idle = [*self._shells]
        self._reduction: Reduction | None = None
        self._runs = self._late_runs = 0
        self.is_finished = False
        self.is_repeatable = True

    @property
    def result(self) -> CheckedFile | None:
        """The best so far, however `run` has ended. None until the input has passed the test."""
        return self._reduction.best if self._reduction else None

    async def run(self, report: Callable[[str], None] = lambda progress: None) -> None:
        async with AsyncExitStack() as stack:
            for shell in self._shells:
                await stack.enter_async_context(shell)
            stack.callback(asyncio.create_task(self._keep_reporting(report)).cancel)
            start = await self._goal.learn(self._idle[-1], self._input, self._engine)
            self._runs += 1
            self._reduction = reduction = Reduction(
                start,
                self._engine,
                self._test,
                jobs=len(self._shells),
                keeps_comment=self._goal.keeps_comment,
                cuts_ir=self._goal.cuts_ir,
            )
            await reduction.run()
            self.is_repeatable = await self._test(reduction.best)
            self.is_finished = True

    async def _keep_reporting(self, report: Callable[[str], None]) -> None:
        while True:
            if reduction := self._reduction:
                runs = counted(self._runs, "run")
                report(f"{_lines(reduction.best)} after {runs}; trying {reduction.step}")
            else:
                report("testing the input")
            await asyncio.sleep(_REPORT_SECONDS)

    async def _test(self, candidate: CheckedFile) -> bool:
        shell = self._idle.pop()
        self._runs += 1
        try:
            return await self._goal.holds(shell, candidate)
        except UserError as problem:
            self._late_runs += isinstance(problem, TimedOutError)
            return False
        finally:
            self._idle.append(shell)

    def warning(self) -> str:
        """It is known before `run`."""
        unread = what_is_unread(self._input)
        return unread and f"mirls cannot read {unread}; it may take many runs, and leave more than it must"

    def summary(self) -> list[str]:
        """What was done, and then what the user should know of it."""
        result = self.result
        assert result
        sizes = (
            f"from {self._input.text.count(chr(10)):,} to {_lines(result)} in {counted(self._runs, 'run')}"
        )
        lines = [f"{'interrupted; ' * (not self.is_finished)}{sizes}"]
        if self.is_repeatable:
            lines[0] += f"; {self._goal.kept}"
        else:
            cause = ", or its runs share a file and need one job" * (len(self._shells) > 1)
            lines.append(f"the result passed the test, but fails it now; the test is flaky{cause}")
        if self._late_runs:
            lines.append(f"{counted(self._late_runs, 'run')} timed out, and counted as failing")
        if (lost := len(checks_in(self._input)) - len(checks_in(result))) > 0:
            lines.append(f"{counted(lost, 'FileCheck line')} about the old code went; write new ones")
        return [*lines, *filter(None, [self._goal.doubt_about(result)])]


def _lines(checked: CheckedFile) -> str:
    return counted(checked.text.count("\n"), "line")
