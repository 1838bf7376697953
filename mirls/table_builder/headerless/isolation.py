"""Runs work that may crash LLVM in child processes."""

import os
import pickle
import resource
import signal
import traceback
from collections.abc import Callable, Iterator, Sequence
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

from mirls_backend.tables.model import TablesError

Item = TypeVar("Item")
_PATIENCE_SECONDS = 120
_PYTHON_FAILED = 99


def survivors(
    work: Callable[[Item], Any], items: Sequence[Item], for_a_child: int = 100
) -> Iterator[tuple[int, Any]]:
    """The place and the result of each item on which LLVM neither crashes nor hangs.

    Nothing that LLVM allocates is freed before a child ends, so each takes only so many items.
    """
    start = 0
    while start < len(items):
        batch = items[start : start + for_a_child]
        with TemporaryFile() as results:
            if (child := os.fork()) == 0:
                _work_and_exit(work, batch, results)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            results.seek(0)
            done = []
            while results.peek(1):
                done.append(pickle.load(results))
        if status == _PYTHON_FAILED:
            raise TablesError(done[-1])
        yield from enumerate(done, start)
        start += min(len(done) + 1, len(batch))


def _work_and_exit(work: Callable[[Item], Any], batch: Sequence[Item], results: IO[bytes]) -> None:
    status = 0
    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        for item in batch:
            signal.alarm(_PATIENCE_SECONDS)
            pickle.dump(work(item), results)
            results.flush()
    except BaseException:
        pickle.dump(traceback.format_exc(), results)
        results.flush()
        status = _PYTHON_FAILED
    finally:
        os._exit(status)
