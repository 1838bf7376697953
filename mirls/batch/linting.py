"""Runs the engine on one file, perhaps as it would be once fixed."""

import os
from contextlib import nullcontext

from mirls.batch.changes import Delivery, delivery_of
from mirls.batch.tasks import Task
from mirls.linter import LaterRuns, findings_of, fixed
from mirls.reports.entries import Entry
from mirls.reports.placing import entry_of
from mirls_backend.engine import Engine


def lint(task: Task, all_runs: bool, fix: bool, as_diff: bool) -> tuple[list[Entry], Delivery, int]:
    """What is found, what becomes of the fixed text, and the number of edits in that."""
    if not task.path.endswith(".mir") and (entries := _lint_log(task)) is not None:
        if fix and task.piped:
            return entries, delivery_of(task, task.piped, task.piped.text, as_diff=as_diff, note=""), 0
        return entries, Delivery(), 0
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


def _lint_log(task: Task) -> list[Entry] | None:
    """None if it is not one of llc's logs."""
    if task.piped is None and not os.path.isfile(task.path):
        return None
    if task.piped and ("\nbody:" in task.piped.text or task.settings.is_excluded):
        return None
    from mirls.batch.logs import check_log, open_log
    from mirls_backend.pipeline import Log

    with nullcontext(Log.of_text(task.piped.text)) if task.piped else open_log(task.path) as log:
        return check_log(task.path, log, task.settings) if log.is_log else None
