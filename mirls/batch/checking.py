"""Checks one file, whatever goes wrong with it."""

from mirls.batch.changes import Delivery
from mirls.batch.tasks import Task
from mirls.errors import UserError
from mirls.reports.entries import Entry, Position
from mirls_backend.tables import TablesError
from mirls_grammar.named_tuple import NamedTuple


class Outcome(NamedTuple):
    entries: list[Entry]
    problem: str = ""
    """Why the file could not be checked."""
    delivery: Delivery = Delivery()
    edit_count: int = 0


def check_file(task: Task, *, all_runs: bool, fix: bool, as_diff: bool) -> Outcome:
    try:
        # A run that the cache answers does without the engine.
        from mirls.batch.linting import lint

        entries, delivery, edit_count = lint(task, all_runs, fix, as_diff)
    except UserError as problem:
        return Outcome([], str(problem))
    except TablesError as problem:
        return Outcome([], f"{task.path}: {problem}")
    except Exception as bug:
        return failed(task, f"{type(bug).__name__}: {bug}")
    return Outcome(entries, "", delivery, edit_count)


def failed(task: Task, cause: str) -> Outcome:
    from mirls_backend.engine.rules import INTERNAL_ERROR

    name, summary = INTERNAL_ERROR.name, INTERNAL_ERROR.summary
    message = f"mirls failed on this file: {cause}"
    return Outcome([Entry(task.path, Position(1, 1, 1, 1), "error", name, summary, message)])
