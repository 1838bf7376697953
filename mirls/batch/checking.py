"""Checks, one file, perhaps as it would be once fixed."""

from functools import partial
from typing import NamedTuple

from mirls.batch.changes import Delivery, delivery_of
from mirls.batch.tasks import Task
from mirls.errors import UserError
from mirls.linter import LaterRuns, findings_of, fixable
from mirls.reports.entries import Entry, entry_of, failure_entry
from mirls_backend.engine import Engine
from mirls_backend.tables import TablesError


class Outcome(NamedTuple):
    entries: list[Entry]
    problem: str = ""
    """Why the file could not be checked."""
    delivery: Delivery = Delivery()
    edit_count: int = 0


def check_file(task: Task, *, all_runs: bool, fix: bool, as_diff: bool) -> Outcome:
    try:
        return _check(task, all_runs, fix, as_diff)
    except UserError as problem:
        return Outcome([], str(problem))
    except TablesError as problem:
        return Outcome([], f"{task.path}: {problem}")
    except Exception as bug:
        return failed(task, f"{type(bug).__name__}: {bug}")


def failed(task: Task, cause: str) -> Outcome:
    return Outcome([failure_entry(task.path, f"mirls failed on this file: {cause}")])


def _check(task: Task, all_runs: bool, fix: bool, as_diff: bool) -> Outcome:
    source, settings = task.read(), task.settings
    engine = Engine(settings.options, keeps_functions=False)
    later_runs = LaterRuns(settings.options) if all_runs else None
    text, outcome = source.text, Outcome([])
    if settings.is_excluded:
        return Outcome([], "", delivery_of(task, source, text, as_diff=as_diff) if fix else Delivery())
    if fix:
        from mirls_backend.engine.fixing import fix_all

        changed = fix_all(engine, text, partial(fixable, settings=settings, later_runs=later_runs))
        text = changed.text
        outcome = Outcome([], "", delivery_of(task, source, text, as_diff=as_diff), changed.edit_count)
    analysis = engine.analyze(text)
    findings = findings_of(
        analysis, settings, later_runs.after(analysis) if later_runs else (), is_exhaustive=True
    )
    entries = [entry_of(task.path, analysis, finding) for finding in findings]
    # A fix that is still on offer after fixing has been tried, and taken back.
    return outcome._replace(entries=[entry._replace(safe_fix="") for entry in entries] if fix else entries)
