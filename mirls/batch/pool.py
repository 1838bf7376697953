"""Worker processes that take one file at a time. The standard pools lose all work when one worker dies."""

import multiprocessing
import signal
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import TypeVar

from mirls.batch.garbage import collect_garbage_rarely
from mirls.batch.tasks import Task

Result = TypeVar("Result")


class _Worker:
    def __init__(self, work: Callable[[Task], object]) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(work, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def give(self, task: Task) -> None:
        # If it is dead, the next read says so.
        with suppress(OSError):
            self.connection.send(task)

    def stop(self) -> None:
        self.process.terminate()
        self.process.join()
        self.connection.close()


def in_processes(
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int, lost: Callable[[Task, str], Result]
) -> Generator[tuple[int, Result], None, None]:
    """Each result with its task's index, as it comes. Large files go first, so that none is left last."""
    waiting = sorted(range(len(tasks)), key=lambda index: tasks[index].size)
    busy: dict[object, tuple[_Worker, int]] = {}

    def employ(worker: _Worker) -> None:
        index = waiting.pop()
        busy[worker.connection] = worker, index
        worker.give(tasks[index])

    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                employ(_Worker(work))
            worker, index = busy[wait([worker.connection for worker, _ in busy.values()])[0]]
            try:
                result = worker.connection.recv()
            except (EOFError, OSError):
                worker.process.join()
                result = lost(tasks[index], f"its process ended with status {worker.process.exitcode}")
            del busy[worker.connection]
            if waiting and worker.process.exitcode is None:
                employ(worker)
            else:
                worker.stop()
            yield index, result
    finally:
        for worker, _ in busy.values():
            worker.stop()


def _serve(work: Callable[[Task], object], connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    parent = multiprocessing.parent_process()
    assert parent is not None
    with suppress(EOFError, OSError):
        while connection in wait([connection, parent.sentinel]):
            connection.send(work(connection.recv()))
