"""Does one piece of work on each file: here if there is little of it, else on every core."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import TypeVar

from mirls.batch.tasks import Task

Result = TypeVar("Result")

# Less than this is checked sooner than another process can load the grammar and tables.
_BYTES_FOR_A_PROCESS = 400_000
# Windows can wait for only so many processes at once.
_MOST_ON_WINDOWS = 61


def run_tasks(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    jobs: int | None,
    lost: Callable[[Task, str], Result],
) -> list[Result]:
    """In the order of `tasks`. `lost` makes the result for a task whose process died, given how."""
    if jobs is None:
        jobs = min(os.cpu_count() or 1, sum(task.size for task in tasks) // _BYTES_FOR_A_PROCESS)
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_ON_WINDOWS)
    if min(jobs, len(tasks)) > 1:
        from mirls.batch.pool import in_processes

        finished = in_processes(work, tasks, jobs, lost)
    else:
        finished = ((index, work(task)) for index, task in enumerate(tasks))
    with closing(finished):
        results = dict(_with_progress(finished, len(tasks)))
    return [results[index] for index in range(len(tasks))]


def _with_progress(finished: Iterator[Result], total: int) -> Iterator[Result]:
    if total < 2 or not sys.stderr.isatty():
        return finished
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would be a hazard to `fork`.
    return iter(tqdm(finished, total=total, unit=" files", delay=1, leave=False))
