"""The one way to run a tool: with a time limit, in a folder of its own, and with nothing left behind."""

import asyncio
import os
import pickle
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Self, TypeVar, TypeVarTuple

from mirls.errors import UserError
from mirls.running import worker
from mirls.running.worker import Ran

DEFAULT_TIMEOUT = 60.0
_SECONDS_TO_LEAVE = 5
# The path is handed over, since the extension's server is not installed anywhere.
_START = "import sys; sys.path[:] = sys.argv[2:]; from mirls.running.worker import serve; serve(sys.argv[1])"

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class ShellError(UserError):
    """The work could not be done. The message names no file."""


class TimedOutError(ShellError):
    pass


class Shell:
    """Does one job at a time, in a worker that is started when it is needed. Use it in `async with`."""

    def __init__(self, timeout: float | None = DEFAULT_TIMEOUT) -> None:
        self._timeout = timeout
        """In seconds, for each call."""
        self._worker: asyncio.subprocess.Process | None = None
        self._folder = ""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stop()

    async def begin_job(self) -> str:
        """Gives an empty folder. The files and processes of the job before are gone."""
        if self._worker:
            await self.call(worker.end_descendants, is_timed=False)
            shutil.rmtree(os.path.join(self._folder, "job"), ignore_errors=True)
        else:
            await self._start()
        os.makedirs(jobs := os.path.join(self._folder, "job"), exist_ok=True)
        return tempfile.mkdtemp(prefix="", dir=jobs)

    async def run(
        self,
        words: Sequence[str],
        environment: Mapping[str, str] = os.environ,
        given: str = "",
        name: str = "",
    ) -> Ran:
        """One program, with `given` as its input. No shell sees the words. `name` is for messages."""
        await self._start()
        try:
            return await self.call(worker.run_program, tuple(words), self._folder, dict(environment), given)
        except ShellError as problem:
            is_late = isinstance(problem, TimedOutError)
            raise type(problem)(
                f"{name or words[0]} {'' if is_late else 'cannot be run: '}{problem}"
            ) from None

    async def call(
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments, is_timed: bool = True
    ) -> Result:
        """Calls a function in the worker. If it is cancelled or late, the job's folder goes too."""
        process = await self._start()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(worker.packed((function, arguments)))
            await process.stdout.readexactly(len(worker.STARTED))
            async with asyncio.timeout(self._timeout if is_timed else None):
                length = int.from_bytes(await process.stdout.readexactly(worker.LENGTH_BYTES))
                answer: tuple[Result, str | None] = pickle.loads(await process.stdout.readexactly(length))
        except BaseException as problem:
            await self._stop()
            if isinstance(problem, TimeoutError):
                unit = "second" if self._timeout == 1 else "seconds"
                raise TimedOutError(f"did not finish in {self._timeout:g} {unit}") from None
            if process.returncode == worker.TOO_MUCH_OUTPUT:
                raise TimedOutError("was stopped, since its output has no end") from None
            if isinstance(problem, EOFError):
                raise ShellError("the process that runs the commands has died") from None
            raise
        if answer[1] is not None:
            raise ShellError(answer[1])
        return answer[0]

    async def _start(self) -> asyncio.subprocess.Process:
        if self._worker is None:
            self._folder = os.path.realpath(tempfile.mkdtemp(prefix="mirls-"))
            self._worker = await asyncio.create_subprocess_exec(
                *(sys.executable, "-I", "-S", "-c", _START, self._folder, *map(os.path.abspath, sys.path)),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                start_new_session=True,
            )
        return self._worker

    async def _stop(self) -> None:
        process, folder, self._worker, self._folder = self._worker, self._folder, None, ""
        if process and process.stdin:
            process.stdin.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(process.communicate(), _SECONDS_TO_LEAVE)
            # A worker that was killed has not cleared up.
            with suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(process.pid, signal.SIGKILL)
        shutil.rmtree(folder, ignore_errors=True)
