"""`mirls format`."""

import argparse
import sys
from functools import partial

from mirls.batch.changes import Delivery, delivery_of
from mirls.batch.editing import Edited, edit_files
from mirls.batch.tasks import Task, plan_tasks
from mirls.cli.options import positive
from mirls.terminal import counted, printable
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.source.text_edits import apply_edits


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input")
    parser.add_argument(
        "--check", action="store_true", help="name the files that would change, and change none"
    )
    parser.add_argument("--diff", action="store_true", help="print a diff, and change no file")
    parser.add_argument("--jobs", "-j", type=positive, metavar="N", help="processes to use")


def run(arguments: argparse.Namespace) -> int:
    tasks, problems = plan_tasks(arguments.paths, "<stdin>")
    work = partial(_format_file, only_names=arguments.check and not arguments.diff, as_diff=arguments.diff)
    outcomes = edit_files(work, tasks, arguments.jobs, problems)
    if outcomes is None:
        return 2
    changed, is_dry = sum(bool(outcome.edit_count) for outcome in outcomes), arguments.check or arguments.diff
    print(
        f"{'Would format' if is_dry else 'Formatted'} {changed:,} of {counted(len(tasks), 'file')}.",
        file=sys.stderr,
    )
    return 2 if problems else int(is_dry and changed > 0)


def _format_file(task: Task, only_names: bool, as_diff: bool) -> Edited:
    source = task.read()
    edits = [] if task.settings.is_excluded else formatting_edits(source.text)
    if only_names:
        return Edited(Delivery(f"{printable(task.path)}\n" if edits else ""), len(edits))
    return Edited(delivery_of(task, source, apply_edits(source.text, edits), as_diff=as_diff), len(edits))
