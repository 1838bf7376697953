"""The process that starts every tool. When its input closes, it ends them all and removes its folder.

The input closes however mirls ends, even by `kill -9`. A request is a pickled function and its arguments.
"""

import glob
import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import BinaryIO, NamedTuple

LENGTH_BYTES = 8
STARTED = b"."
"""Comes before each answer, once the imports are done, so that they do not count against a time limit."""
_SET_CHILD_SUBREAPER = 36
_MOST_MEMORY_MB = 1024
TOO_MUCH_OUTPUT = 3
"""The worker's status if it has had to hold more than that."""


class Ran(NamedTuple):
    """One command that has finished."""

    words: tuple[str, ...]
    status: int
    """Negative for a signal."""
    output: str
    errors: str


def packed(value: object) -> bytes:
    data = pickle.dumps(value)
    return len(data).to_bytes(LENGTH_BYTES) + data


def run_program(words: tuple[str, ...], folder: str, environment: dict[str, str], given: str) -> Ran:
    done = subprocess.run(
        words, input=given.encode(errors="replace"), capture_output=True, cwd=folder, env=environment
    )
    return Ran(
        words, done.returncode, *(each.decode(errors="replace") for each in (done.stdout, done.stderr))
    )


def end_descendants() -> None:
    """On Linux, even those that have left the process group: orphans become children of the worker."""
    while children := _children():
        for child in children:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
        if children == _children():
            return


def _children() -> list[int]:
    found: list[int] = []
    for path in glob.glob("/proc/self/task/*/children"):
        with suppress(OSError), open(path) as file:
            found += map(int, file.read().split())
    return found


def serve(folder: str) -> None:
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    # What a lit.local.cfg reads or prints must not get among the requests and answers.
    asked, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    for descriptor in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_answer, args=(requests, answers), daemon=True).start()
    threading.Thread(target=_watch_memory, args=(folder,), daemon=True).start()
    try:
        while length := asked.read(LENGTH_BYTES):
            requests.put(asked.read(int.from_bytes(length)))
    finally:
        _leave(folder)


def _answer(requests: "queue.SimpleQueue[bytes]", answers: BinaryIO) -> None:
    while True:
        request = requests.get()
        try:
            try:
                function, arguments = pickle.loads(request)
            finally:
                answers.write(STARTED)
                answers.flush()
            answer = packed((function(*arguments), None))
        except BaseException as problem:
            answer = packed((None, str(problem) or type(problem).__name__))
        with suppress(OSError):
            answers.write(answer)
            answers.flush()


def _watch_memory(folder: str) -> None:
    """A command that prints for ever would fill the memory long before it timed out."""
    if sys.platform != "win32":
        import resource

        unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
        # The peak is inherited from mirls.
        limit = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + _MOST_MEMORY_MB * unit
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < limit:
            time.sleep(0.1)
        end_descendants()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(TOO_MUCH_OUTPUT)


def _leave(folder: str) -> None:
    end_descendants()
    shutil.rmtree(folder, ignore_errors=True)
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(os.getpid())], capture_output=True)
    else:
        os.killpg(0, signal.SIGKILL)
