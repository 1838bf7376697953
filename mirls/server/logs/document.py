"""An open pass log. It is indexed when that is first needed, and checked in the background."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cached_property, partial
from typing import TypeVar

from mirls.errors import UserError
from mirls.linter import Finding
from mirls.server.core import Server
from mirls.server.diagnostics import converted, publish_soon
from mirls.server.documents import Document
from mirls.server.interruption import Outdated, pause, pausing_for
from mirls.server.text import Text
from mirls.settings import Settings
from mirls_backend.engine import CheckedFile
from mirls_backend.model.rule import Rule
from mirls_backend.pipeline import Fault, FaultFinder, Log, Step, Views
from mirls_backend.tables import TablesError

LANGUAGES = ("llvm-mir-log", "mirlog")
NO_TARGET = "the log does not show its target; choose one, or set mirls.triple"
Result = TypeVar("Result")

_QUIET_SECONDS = 0.3
"""After an edit, before the check starts again."""
_TURN_SECONDS = 0.02
_NEWS_SECONDS = 1.0
_LARGE = 1_000_000
_MOST_FAULTS = 1000


class LogDocument(Document):
    is_log = True

    def __init__(self, server: Server, uri: str, version: int, text: Text) -> None:
        super().__init__(uri, version, text)
        self._server = server
        self._clean: set[int] = set()
        self.found: list[Fault] = []
        """So far."""
        self.obstacle: str | None = None
        """Once the check has ended: why it did not get to the last dump, or empty."""
        self.check = asyncio.create_task(self._check(delay=0))

    @cached_property
    def log(self) -> Log:
        return Log.of_text(self.text.string, pause)

    @cached_property
    def views(self) -> Views:
        return Views(self.log, self.settings.options)

    @property
    def analysis(self) -> CheckedFile:
        raise UserError("this command is for a MIR file, and not for a pass log")

    def configure(self, settings: Settings) -> None:
        self._clean = set()
        super().configure(settings)

    def close(self) -> None:
        self.check.cancel()

    def _forget_results(self) -> None:
        super()._forget_results()
        for name in ("log", "views"):
            self.__dict__.pop(name, None)
        self.found, self.found_in_background, self.obstacle = [], [], None
        self.check.cancel()
        self.check = asyncio.create_task(self._check(_QUIET_SECONDS))

    async def _check(self, delay: float) -> None:
        server = self._server
        await asyncio.sleep(delay)
        is_large = len(self.text.string) > _LARGE
        try:
            async with server.showing_progress("Checking the log") if is_large else nullcontext():
                with pausing_for(partial(server.arrivals.stop_if_edited, self.uri)):
                    self.obstacle = await self._check_dumps()
        except TablesError as problem:
            self.obstacle = str(problem)
            server.tell_once(str(problem))
        except Exception:
            self.obstacle = "mirls has failed, and its own log tells where"
            logging.exception("mirls could not check %s", self.uri)
        publish_soon(server, self.uri)

    async def _check_dumps(self) -> str:
        if self.settings.is_excluded:
            return "mirls.toml excludes it"
        log = await self._in_turn(lambda: self.log)
        steps = [step for step in reversed(log.steps) if step.dump.is_changed]
        if not steps:
            return "it has no listing, such as `llc -print-after-all` prints"
        if not await self._in_turn(lambda: self.views.guess.has_target):
            return NO_TARGET
        finder, told, news_due = FaultFinder(self.views.another(), self._is_wanted, self._clean), 0, 0.0
        while steps and len(self.found) < _MOST_FAULTS:
            await self._in_turn(partial(self._check_some, finder, steps))
            if len(self.found) > told and time.monotonic() > news_due:
                told, news_due = len(self.found), time.monotonic() + _NEWS_SECONDS
                publish_soon(self._server, self.uri)
        return f"it has over {_MOST_FAULTS:,} faults" if steps else ""

    async def _in_turn(self, work: Callable[[], Result]) -> Result:
        """All that has arrived goes first. An edit cancels the task."""
        while True:
            await self._server.arrivals.catch_up()
            # A request takes several rounds of the loop, and none of them should wait for a dump.
            await asyncio.sleep(0.001)
            with suppress(Outdated):
                return work()

    def _check_some(self, finder: FaultFinder, steps: list[Step]) -> None:
        end = time.monotonic() + _TURN_SECONDS
        while steps and time.monotonic() < end:
            for fault in finder.new_in(steps[-1], pause):
                self.found.append(fault)
                self.found_in_background.append(converted(self, self.finding_of(fault)))
            steps.pop()

    def _is_wanted(self, rule: Rule) -> bool:
        return self.settings.severity_of(rule) in ("error", "warning")

    def finding_of(self, fault: Fault) -> Finding:
        """With its spans in the log, and the pass in its message."""
        step, diagnostic = fault
        start = step.dump.span.start
        placed = diagnostic._replace(
            span=diagnostic.span.shifted(start),
            message=f"{self.log.label(step)}: {diagnostic.message}",
            related=tuple(each._replace(span=each.span.shifted(start)) for each in diagnostic.related),
        )
        return Finding(placed, self.settings.severity_of(diagnostic.rule) or diagnostic.rule.severity, False)


def log_at(server: Server, uri: object) -> LogDocument:
    document = server.document(str(uri))
    if not isinstance(document, LogDocument):
        raise UserError("this command is for a pass log, such as that of `llc -print-after-all`")
    return document
