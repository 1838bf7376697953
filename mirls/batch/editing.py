"""Changes many files by one function of their text, as `format` and `rewrite` do."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from mirls.batch.changes import Delivery, changes_in, hand_over, write_unless_failed
from mirls.batch.run import run_tasks
from mirls.batch.tasks import Task
from mirls.errors import UserError
from mirls.reports.entries import Entry
from mirls.terminal import complain
from mirls_backend.tables import TablesError


class Edited(NamedTuple):
    delivery: Delivery = Delivery()
    edit_count: int = 0
    refusals: tuple[tuple[int, str], ...] = ()
    problem: str = ""
    check_count: int = 0
    """How many FileCheck lines are changed too."""
    errors: tuple[Entry, ...] = ()
    """Those that the change brings."""


def edit_files(
    edit: Callable[[Task], Edited], tasks: Sequence[Task], jobs: int | None, problems: list[str]
) -> list[Edited] | None:
    """Adds to `problems`, and prints them. None if they kept the changes from being written."""
    outcomes = run_tasks(partial(_attempt, edit), tasks, jobs, _failed)
    problems += [outcome.problem for outcome in outcomes if outcome.problem]
    is_written = write_unless_failed(changes_in(outcome.delivery for outcome in outcomes), problems)
    for problem in problems:
        complain(problem)
    if not is_written:
        return None
    hand_over([outcome.delivery for outcome in outcomes])
    return outcomes


def _attempt(edit: Callable[[Task], Edited], task: Task) -> Edited:
    try:
        return edit(task)
    except UserError as problem:
        return Edited(problem=str(problem))
    except TablesError as problem:
        return Edited(problem=f"{task.path}: {problem}")
    except Exception as bug:
        return _failed(task, f"{type(bug).__name__}: {bug}")


def _failed(task: Task, cause: str) -> Edited:
    return Edited(problem=f"{task.path}: mirls failed on this file: {cause}")
