"""`mirls replace`."""

import argparse
import sys
from functools import partial

from mirls.batch.changes import delivery_of
from mirls.batch.editing import Edited, edit_files
from mirls.batch.garbage import collect_garbage_rarely
from mirls.batch.tasks import Task
from mirls.cli.find import add_paths, add_pattern
from mirls.cli.options import planned
from mirls.replacing import SUFFIXES, forms_of, has_bodies, new_errors, source_to_search, summary_of
from mirls.reports import text as text_report
from mirls.reports.entries import Report
from mirls.reports.placing import entry_of
from mirls_backend.replace import Form, replaced_in
from mirls_backend.source.text_edits import apply_edits


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pattern(parser)
    parser.add_argument("template", metavar="TEMPLATE", help="such as '{d} = ADDWrs {a}, {b}, 0'")
    parser.add_argument("--diff", action="store_true", help="print a diff, and change no file")
    add_paths(parser)


def run(arguments: argparse.Namespace) -> int:
    pattern, template = forms_of(arguments.pattern, arguments.template)
    collect_garbage_rarely()
    tasks, problems = planned(arguments, SUFFIXES)
    work = partial(_replace_in_file, pattern=pattern, template=template, as_diff=arguments.diff)
    outcomes = edit_files(work, tasks, arguments.jobs, problems)
    if outcomes is None:
        return 2
    errors = [entry for each in outcomes for entry in each.errors]
    is_output_taken = arguments.diff or any(task.piped for task in tasks)
    text_report.write(Report(errors, [], [], frozenset()), sys.stderr if is_output_taken else sys.stdout)
    sys.stdout.flush()
    instructions, checks = (
        sum(each.edit_count for each in outcomes),
        sum(each.check_count for each in outcomes),
    )
    files = sum(bool(each.edit_count or each.check_count) for each in outcomes)
    verb = "Would change" if arguments.diff else "Changed"
    print(summary_of(verb, instructions, checks, files, len(errors)), file=sys.stderr)
    return 2 if problems else int(bool(errors))


def _replace_in_file(task: Task, pattern: Form, template: Form, as_diff: bool) -> Edited:
    if (source := source_to_search(task, pattern)) is None:
        return Edited()
    old = "" if task.settings.is_excluded else source.text
    edits, instructions, checks, note = replaced_in(old, pattern, template, has_bodies=has_bodies(task.path))
    new = apply_edits(source.text, edits)
    delivery = delivery_of(task, source, new, as_diff=as_diff, note=note, may_be_ir=True)
    if not instructions:
        return Edited(delivery, check_count=checks)
    checked, errors = new_errors(source.text, new, task.settings)
    entries = tuple(entry_of(task.path, checked, each) for each in errors)
    return Edited(delivery, instructions, check_count=checks, errors=entries)
