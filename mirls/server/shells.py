"""Keeps a shell for a moment after its job, since starting one takes longer than most tests do."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mirls.running.shell import Shell

_IDLE_SECONDS = 5


class Shells:
    def __init__(self) -> None:
        self._idle: dict[Shell, asyncio.Task[None]] = {}

    @asynccontextmanager
    async def lent(self) -> "AsyncIterator[Shell]":
        from mirls.running.shell import Shell

        if self._idle:
            shell, resting = self._idle.popitem()
            resting.cancel()
        else:
            shell = Shell()
        try:
            yield shell
        finally:
            self._idle[shell] = asyncio.create_task(self._rest(shell))

    async def _rest(self, shell: "Shell") -> None:
        try:
            await asyncio.sleep(_IDLE_SECONDS)
        finally:
            if self._idle.get(shell) is asyncio.current_task():
                del self._idle[shell]
                await shell.__aexit__()
