"""`mirls format`."""

import argparse
import sys
from functools import partial
from typing import NamedTuple

from mirls.batch.changes import Delivery, changes_in, delivery_of, write_unless_failed
from mirls.batch.run import run_tasks
from mirls.batch.tasks import Task, plan_tasks
from mirls.cli.options import positive
from mirls.errors import UserError
from mirls.terminal import complain, counted, printable, write_verbatim
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.source.text_edits import apply_edits


class _Outcome(NamedTuple):
    problem: str = ""
    delivery: Delivery = Delivery()
    is_changed: bool = False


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
    outcomes = run_tasks(work, tasks, arguments.jobs, _failed)
    problems += [outcome.problem for outcome in outcomes if outcome.problem]
    is_written = write_unless_failed(changes_in(outcome.delivery for outcome in outcomes), problems)
    for problem in problems:
        complain(problem)
    if not is_written:
        return 2
    write_verbatim("".join(outcome.delivery.output for outcome in outcomes))
    changed, is_dry = sum(outcome.is_changed for outcome in outcomes), arguments.check or arguments.diff
    print(
        f"{'Would format' if is_dry else 'Formatted'} {changed:,} of {counted(len(tasks), 'file')}.",
        file=sys.stderr,
    )
    return 2 if problems else int(is_dry and changed > 0)


def _format_file(task: Task, only_names: bool, as_diff: bool) -> _Outcome:
    try:
        source = task.read()
        edits = [] if task.settings.is_excluded else formatting_edits(source.text)
        if only_names:
            return _Outcome("", Delivery(f"{printable(task.path)}\n" if edits else ""), bool(edits))
        return _Outcome(
            "", delivery_of(task, source, apply_edits(source.text, edits), as_diff=as_diff), bool(edits)
        )
    except UserError as problem:
        return _Outcome(str(problem))
    except Exception as bug:
        return _failed(task, f"{type(bug).__name__}: {bug}")


def _failed(task: Task, cause: str) -> _Outcome:
    return _Outcome(f"{task.path}: mirls failed on this file: {cause}")
