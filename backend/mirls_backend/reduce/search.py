"""Keeps the best file so far, and finds by bisection which parts it can lose."""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable, Sequence
from hashlib import blake2b
from itertools import islice

from mirls_backend.engine import CheckedFile, Engine
from mirls_backend.reduce.parts import Part, Parts
from mirls_backend.reduce.repair import repaired
from mirls_backend.reduce.values import is_filler
from mirls_backend.source.diagnostics import Diagnostic

Test = Callable[[CheckedFile], Awaitable[bool]]
"""Whether a candidate is still of interest."""

_MOST_REPAIRS = 5
_MOST_SCREENED = 60


class Search:
    def __init__(self, text: str, engine: Engine, test: Test, jobs: int) -> None:
        self._engine = engine
        self._test = test
        self._jobs = jobs
        self._verdicts = {_key(text): True}
        self.best = engine.analyze(text)
        self._allowed = _errors_by_rule(self.best)

    async def passes(self, candidate: CheckedFile) -> bool:
        key = _key(candidate.text)
        if key not in self._verdicts:
            self._verdicts[key] = await self._test(candidate)
        return self._verdicts[key]

    async def take_first(self, texts: Iterable[str], *, may_grow: bool = False) -> None:
        """The first of these that passes becomes the best. None is tried after one that is the best."""
        for text in texts:
            if text == self.best.text:
                return
            candidate = await self._valid(text)
            if candidate and (may_grow or self._is_smaller(candidate)) and await self.passes(candidate):
                self.best = candidate
                return

    async def remove(self, parts: Parts[Part]) -> None:
        """Tries all of them, then halves of what has to stay, and so on.

        Tests that run side by side each count on those before them to fail, and are otherwise ignored. So the
        result is that of one job.
        """
        items = parts.items
        if parts.is_screened and len(items) <= _MOST_SCREENED:
            items = [item for item in items if await self._valid(parts.without([item]))]
        gone: list[int] = []
        waiting = deque([range(len(items))] if items else [])
        failures = 0
        while waiting:
            chunks = list(islice(waiting, min(self._jobs, max(failures, 1))))
            candidates = [await self._without(parts, [items[i] for i in sorted([*gone, *c])]) for c in chunks]
            await self._test_together(candidates)
            for chunk, candidate in zip(chunks, candidates, strict=True):
                waiting.popleft()
                if candidate and await self.passes(candidate):
                    self.best, failures = candidate, 0
                    gone += chunk
                    break
                failures += 1
                if len(chunk) > 1:
                    waiting += chunk[len(chunk) // 2 :], chunk[: len(chunk) // 2]

    async def _test_together(self, candidates: Sequence[CheckedFile | None]) -> None:
        distinct = {each.text: each for each in candidates if each}
        tasks = [asyncio.ensure_future(self.passes(each)) for each in distinct.values()]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _without(self, parts: Parts[Part], gone: Sequence[Part]) -> CheckedFile | None:
        candidate = await self._valid(parts.without(gone), _MOST_REPAIRS * parts.is_mended)
        is_progress = candidate and (candidate.text == self.best.text or self._is_smaller(candidate))
        return candidate if is_progress else None

    def _is_smaller(self, candidate: CheckedFile) -> bool:
        return _size(candidate) < _size(self.best)

    async def _valid(self, text: str, repairs: int = 0) -> CheckedFile | None:
        """None if it has an error that the input had not, or is known to fail."""
        while self._verdicts.get(_key(text)) is not False:
            # Lets a cancellation in, and a server's other work.
            await asyncio.sleep(0)
            candidate = self._engine.analyze(text)
            if self.best.functions and not candidate.functions and not self._allowed:
                return None
            excess = _errors_by_rule(candidate) - self._allowed
            if not excess:
                return candidate
            errors = [error for error in errors_of(candidate) if error.rule.name in excess]
            if not repairs or (text := repaired(candidate, errors)) == candidate.text:
                return None
            repairs -= 1
        return None


def errors_of(checked: CheckedFile) -> list[Diagnostic]:
    return [found for found in checked.diagnostics if found.rule.severity == "error"]


def _errors_by_rule(checked: CheckedFile) -> Counter[str]:
    return Counter(error.rule.name for error in errors_of(checked))


def _size(checked: CheckedFile) -> tuple[int, int, int, int]:
    """Every removal must lower this, so the search ends."""
    functions = [placed.function for placed in checked.functions]
    work = sum(not is_filler(each.opcode) for function in functions for each in function.instructions())
    blocks = sum(len(function.blocks) for function in functions)
    return work, blocks, checked.text.count("\n"), len(checked.text)


def _key(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
