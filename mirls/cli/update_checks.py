"""`mirls update-checks`."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TextIO

from mirls.batch.changes import Delivery, changes_in, delivery_of, write_unless_failed
from mirls.batch.tasks import Task
from mirls.cli.tool_runs import add_run_arguments, each_once, in_shells, is_named, planned_tests, tools_finder
from mirls.errors import UserError
from mirls.running.shell import Shell, ShellError
from mirls.running.tools import Tools
from mirls.running.updating import UpdateError, changes_by_meaning, update_checks
from mirls.terminal import Painter, complain, counted, printable, write_verbatim
from mirls_backend.compare import Change, render
from mirls_grammar.harness.update_note import script_in_first_line


class _Result(NamedTuple):
    delivery: Delivery = Delivery()
    is_changed: bool = False
    changes: Sequence[Change] = ()
    is_passed_over: bool = False
    warnings: tuple[str, ...] = ()
    failure: str = ""
    """Of this test alone. The others are still updated."""
    problem: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The status is 1 if a test cannot be updated, or with --diff if one would change; "
        "and 2 for misuse or a missing tool."
    )
    add_run_arguments(parser)
    parser.add_argument(
        "--script", metavar="FILE", help="(default: the one that the test's first line names)"
    )
    parser.add_argument("--diff", action="store_true", help="print a diff, and change no file")


def run(arguments: argparse.Namespace) -> int:
    if arguments.script is not None and not os.path.isfile(arguments.script):
        raise UserError(f"{arguments.script}: no such file")
    tasks, problems = planned_tests(arguments)
    results = in_shells(partial(_update, arguments, tools_finder(arguments)), tasks, arguments)
    problems += each_once(result.problem for result in results)
    is_written = write_unless_failed(changes_in(result.delivery for result in results), problems)
    for task, result in zip(tasks, results, strict=True):
        for words in filter(None, (*result.warnings, result.failure)):
            complain(f"{task.path}: {words}")
    for problem in problems:
        complain(problem)
    if not is_written or (problems and not arguments.diff):
        return 2
    write_verbatim("".join(result.delivery.output for result in results))
    sys.stdout.flush()
    # A diff or a piped text has standard output to itself.
    stream = sys.stderr if arguments.diff or "-" in arguments.paths else sys.stdout
    for task, result in zip(tasks, results, strict=True):
        if result.is_changed:
            _write_changes(task.path, result.changes, stream)
    print(_summary(results, is_dry=arguments.diff), file=sys.stderr)
    fails = any(result.failure or (arguments.diff and result.is_changed) for result in results)
    return 2 if problems else int(fails)


async def _update(
    arguments: argparse.Namespace, tools_for: Callable[[Task], Tools], shell: Shell, task: Task
) -> _Result:
    try:
        source = task.read()
        if not (is_named(task, arguments) or script_in_first_line(source.text)):
            return _Result(is_passed_over=True)
        update = await update_checks(shell, tools_for(task), task.path, source.text, arguments.script or "")
        delivery = delivery_of(task, source, update.text, as_diff=arguments.diff)
        changes = await changes_by_meaning(shell, source.text, update.text, task.settings.options)
        return _Result(delivery, update.text != source.text, changes, warnings=update.warnings)
    except (UpdateError, ShellError) as failure:
        return _Result(failure=f"not updated: {failure}")
    except UserError as problem:
        return _Result(problem=str(problem))
    except Exception as bug:
        return _Result(problem=f"{task.path}: mirls failed on this test: {type(bug).__name__}: {bug}")


def _write_changes(path: str, changes: Sequence[Change], stream: TextIO) -> None:
    paint = Painter(stream)
    words = counted(len(changes), "change") if changes else "the checks mean the same as before"
    print(paint("strong", f"{printable(path)}: {words}"), file=stream)
    print(render(changes, lambda style, line: paint(style, printable(line))), end="", file=stream, flush=True)


def _summary(results: list[_Result], *, is_dry: bool) -> str:
    changed, tests = sum(result.is_changed for result in results), counted(len(results), "test")
    sentences = [f"{'Would update' if is_dry else 'Updated'} {changed:,} of {tests}."]
    if failed := sum(bool(result.failure) for result in results):
        sentences.append(f"{failed:,} could not be updated.")
    if passed_over := sum(result.is_passed_over for result in results):
        sentences.append(f"Passed over {passed_over:,} with no update note.")
    return " ".join(sentences)
