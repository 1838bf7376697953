"""Runs the engine on one file, perhaps as it would be once fixed."""

from mirls.batch.changes import Delivery, delivery_of
from mirls.batch.tasks import Task
from mirls.linter import LaterRuns, findings_of, fixed
from mirls.reports.entries import Entry
from mirls.reports.placing import entry_of
from mirls_backend.engine import Engine


def lint(task: Task, all_runs: bool, fix: bool, as_diff: bool) -> tuple[list[Entry], Delivery, int]:
    """What is found, what becomes of the fixed text, and the number of edits in that."""
    source, settings = task.read(), task.settings
    # FileCheck lines follow a fix by what its function says.
    engine = Engine(settings.options, keeps_functions=fix and "FileCheck" in source.text)
    later_runs = LaterRuns(settings.options) if all_runs else None
    text, edit_count, note = source.text, 0, ""
    if fix and not settings.is_excluded:
        text, edit_count, _, note = fixed(engine, text, settings, later_runs)
    delivery = delivery_of(task, source, text, as_diff=as_diff, note=note) if fix else Delivery()
    if settings.is_excluded:
        return [], delivery, 0
    analysis = engine.analyze(text)
    findings = findings_of(
        analysis, settings, later_runs.after(analysis) if later_runs else (), is_exhaustive=True
    )
    entries = [entry_of(task.path, analysis, finding) for finding in findings]
    # A fix that is still on offer after fixing has been tried, and taken back.
    return [entry._replace(safe_fix="") for entry in entries] if fix else entries, delivery, edit_count
