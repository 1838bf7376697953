"""`mirls test`."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import NamedTuple

from mirls.batch.tasks import Task
from mirls.cli.tool_runs import add_run_arguments, each_once, in_shells, is_named, planned_tests, tools_finder
from mirls.errors import UserError
from mirls.reports import FOR_PEOPLE, FORMATS
from mirls.reports.entries import Entry, Report
from mirls.reports.placing import entries_in_text
from mirls.running.shell import Shell
from mirls.running.testing import FAILING, Verdict, run_test
from mirls.running.tools import Tools
from mirls.terminal import Painter, complain, counted, printable

_WORDS: dict[Verdict, str] = {
    "PASS": "passed",
    "FLAKYPASS": "passed on a retry",
    "XFAIL": "failed as expected",
    "UNSUPPORTED": "unsupported",
    "FAIL": "failed",
    "XPASS": "passed unexpectedly",
    "TIMEOUT": "timed out",
    "UNRESOLVED": "unresolved",
}


class _Result(NamedTuple):
    verdict: Verdict | None = None
    """None if there is a problem."""
    entries: tuple[Entry, ...] = ()
    log: str = ""
    problem: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The status is 0 if no test fails, 1 if one does, and 2 for misuse or a missing tool."
    add_run_arguments(parser)
    parser.add_argument("--format", choices=FORMATS, default="text", help="(default: text)")
    parser.add_argument(
        "--verbose", "-v", action="store_true", help="give each verdict, and all that failed tests wrote"
    )


def run(arguments: argparse.Namespace) -> int:
    tasks, problems = planned_tests(arguments)
    tools_for = tools_finder(arguments)
    results = in_shells(partial(_run, tools_for), tasks, arguments, partial(_show, arguments))
    problems += each_once(result.problem for result in results)
    for problem in problems:
        complain(problem)
    judged = [(task, result) for task, result in zip(tasks, results, strict=True) if result.verdict]
    if arguments.format not in FOR_PEOPLE:
        report = Report(
            [entry for result in results for entry in result.entries],
            [task.path for task, _ in judged],
            problems,
            frozenset(["error"]),
            {task.path: result.log for task, result in judged if result.verdict == "UNSUPPORTED"},
        )
        _write(arguments, report)
    elif judged:
        print(_summary([result for _, result in judged], {tools_for(task) for task, _ in judged}))
    return 2 if problems else int(any(result.verdict in FAILING for result in results))


async def _run(tools_for: Callable[[Task], Tools], shell: Shell, task: Task) -> _Result:
    try:
        source = task.read()
        outcome = await run_test(shell, tools_for(task), task.path, source.text, task.settings.options)
    except UserError as problem:
        return _Result(problem=str(problem))
    except Exception as bug:
        return _Result(problem=f"{task.path}: mirls failed on this test: {type(bug).__name__}: {bug}")
    log = outcome.log if outcome.verdict in (*FAILING, "UNSUPPORTED") else ""
    return _Result(outcome.verdict, entries_in_text(task.path, source.text, outcome.diagnostics), log)


def _show(arguments: argparse.Namespace, task: Task, result: _Result) -> None:
    """One who names a test is told why it was not run."""
    is_for_people, is_unsupported = arguments.format in FOR_PEOPLE, result.verdict == "UNSUPPORTED"
    stream = sys.stdout if is_for_people else sys.stderr
    if result.verdict and (
        arguments.verbose or (is_for_people and is_unsupported and is_named(task, arguments))
    ):
        verdict = Painter(stream)("error" if result.verdict in FAILING else "strong", f"{result.verdict}:")
        print(verdict, printable(task.path + f" ({result.log})" * is_unsupported), file=stream)
        for line in () if is_unsupported else result.log.splitlines():
            print(f"  {printable(line)}", file=stream)
    if is_for_people:
        _write(arguments, Report(list(result.entries), [task.path], [], frozenset()))


def _write(arguments: argparse.Namespace, report: Report) -> None:
    import_module(f"mirls.reports.{arguments.format}").write(report, sys.stdout)


def _summary(results: list[_Result], tools: set[Tools]) -> str:
    counts = Counter(result.verdict for result in results)
    verdicts = ", ".join(
        f"{counts[verdict]:,} {words}" for verdict, words in _WORDS.items() if counts[verdict]
    )
    used = " and ".join(sorted({printable(llc) for each in tools if (llc := each.find("llc"))}))
    return f"Ran {counted(len(results), 'test')}{f' with {used}' if used else ''}: {verdicts}."
