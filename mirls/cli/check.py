"""`mirls check`."""

import argparse
import os
import sys
import time
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TextIO

from mirls.batch.changes import NOTHING_WRITTEN, changes_in, hand_over, write_unless_failed
from mirls.batch.checking import Outcome, check_file, failed
from mirls.batch.garbage import collect_garbage_rarely
from mirls.batch.run import run_tasks
from mirls.batch.tasks import Task
from mirls.cli.options import add_batch_arguments, add_origin_arguments, planned
from mirls.errors import UserError
from mirls.reports import FOR_PEOPLE, FORMATS
from mirls.reports.entries import Entry, Report
from mirls.reports.summary import write_statistics, write_summary
from mirls.rules import is_rule, unknown_rule
from mirls.settings.model import SEVERITIES
from mirls.terminal import complain, counted, printable
from mirls.writing import Output

if TYPE_CHECKING:
    from mirls.baseline import Baseline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The status is 0 if the run passes, 1 if findings fail it, and 2 for misuse or a bad file."
    )
    parser.add_argument(
        "paths", nargs="*", default=["."], metavar="PATH", help="a file, a folder, or - (default: .)"
    )
    add = parser.add_argument_group("findings").add_argument
    add("--select", action="append", metavar="RULES", help="only these rules or severities, with commas")
    add("--ignore", action="append", metavar="RULES", help="not these rules or severities")
    add(
        "--all-runs",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="check for every llc RUN line (the default), or only for the first",
    )
    add("--report-expected", action="store_true", help="treat tests that are meant to fail like any other")
    add("--baseline", metavar="FILE", help="leave out the findings in FILE")
    add("--write-baseline", metavar="FILE", help="put all findings in FILE, and pass")
    add = parser.add_argument_group("fixes").add_argument
    add("--fix", action="store_true", help="apply the safe fixes, and report what is left")
    add(
        "--diff", action="store_true", help="print the safe fixes as a diff; the status is 1 if there are any"
    )
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=FORMATS, default="text", help="(default: text)")
    add("--statistics", action="store_true", help="count the findings of each rule instead of listing them")
    add("--fail-on", choices=SEVERITIES, default="warning", help="the mildest that fails (default: warning)")
    add("--exit-zero", action="store_true", help="let no finding fail the run")
    parser.add_argument("--no-cache", action="store_true", help="neither use nor keep stored results")
    add_batch_arguments(parser)
    add_origin_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    started_ns = time.time_ns()
    _refuse_clashes(arguments)
    collect_garbage_rarely()
    baseline, output = _open_baselines(arguments)
    tasks, problems = _tasks(arguments)
    if not problems and all(task.settings.is_excluded for task in tasks):
        places = ", ".join(arguments.paths[:3]) + ", ..." * (len(arguments.paths) > 3)
        complain(f"no file is checked: there is no `.mir` file in {places}, or each is ignored or excluded")
    _mention_stale_tables(tasks)
    outcomes = _outcomes(arguments, tasks, started_ns)
    problems += [outcome.problem for outcome in outcomes if outcome.problem]
    if output:
        baseline = _write_baseline(arguments, output, outcomes, problems)
    elif not write_unless_failed(changes_in(outcome.delivery for outcome in outcomes), problems):
        # The report is of the files as they are.
        unfixed = [task for task, each in zip(tasks, outcomes, strict=True) if each.delivery.change]
        again = iter(_check(arguments, unfixed, fix=False))
        outcomes = [next(again) if outcome.delivery.change else outcome for outcome in outcomes]
    for problem in problems:
        complain(problem)
    if output and problems:
        return 2
    hand_over([outcome.delivery for outcome in outcomes])
    report = Report(
        [entry for outcome in outcomes for entry in outcome.entries],
        [task.path for task, outcome in zip(tasks, outcomes, strict=True) if not outcome.problem],
        problems,
        frozenset(SEVERITIES[: SEVERITIES.index(arguments.fail_on) + 1]),
    )
    if arguments.diff:
        fails = _conclude_diff(report, outcomes)
    else:
        fails = _conclude(arguments, report, baseline, sum(outcome.edit_count for outcome in outcomes))
    return 2 if problems else int(fails and not arguments.exit_zero)


def _mention_stale_tables(tasks: list[Task]) -> None:
    used = {task.settings.options.tables_folder: task.settings.options for task in tasks}
    for folder, options in used.items():
        if folder:
            from mirls.stale_tables import staleness_of

            if staleness := staleness_of(options):
                complain(staleness)


def _open_baselines(arguments: argparse.Namespace) -> tuple["Baseline | None", Output | None]:
    """The one to read, and the one to write."""
    if not (arguments.baseline or arguments.write_baseline):
        return None, None
    from mirls.baseline import BASELINE, Baseline

    return (
        Baseline(arguments.baseline).read() if arguments.baseline else None,
        Output(arguments.write_baseline, BASELINE) if arguments.write_baseline else None,
    )


def _outcomes(arguments: argparse.Namespace, tasks: list[Task], started_ns: int) -> list[Outcome]:
    fix = arguments.fix or arguments.diff
    if tasks and not (fix or arguments.no_cache) and os.environ.get("MIRLS_NO_CACHE", "") in ("", "0"):
        from mirls.cache.results import check_with_cache

        if outcomes := check_with_cache(
            tasks, arguments.jobs, all_runs=arguments.all_runs, started_ns=started_ns
        ):
            return outcomes
    return _check(arguments, tasks, fix=fix)


def _check(arguments: argparse.Namespace, tasks: list[Task], *, fix: bool) -> list[Outcome]:
    check = partial(check_file, all_runs=arguments.all_runs, fix=fix, as_diff=arguments.diff)
    return run_tasks(check, tasks, arguments.jobs, failed)


def _write_baseline(
    arguments: argparse.Namespace, output: Output, outcomes: list[Outcome], problems: list[str]
) -> "Baseline":
    """Along with the fixes. A run that has left a file unchecked would drop that file's findings."""
    from mirls.baseline import Baseline

    entries = [entry for outcome in outcomes for entry in outcome.entries]
    problems += _bugs(entries)
    baseline = Baseline(
        output.path, (each for each in entries if arguments.report_expected or not each.is_expected)
    )
    if problems or not outcomes:
        problems.append(NOTHING_WRITTEN)
    else:
        output.write(baseline.stored(), changes_in(outcome.delivery for outcome in outcomes))
        print(
            f"Wrote {counted(baseline.count(), 'finding')} to {printable(output.path)}.",
            file=_stream(arguments),
        )
    return baseline


def _stream(arguments: argparse.Namespace) -> TextIO:
    """With `--fix -`, standard output is taken by the text."""
    return sys.stderr if arguments.fix and "-" in arguments.paths else sys.stdout


def _bugs(entries: list[Entry]) -> list[str]:
    return [f"{entry.path}: {entry.message}" for entry in entries if entry.is_bug]


def _refuse_clashes(arguments: argparse.Namespace) -> None:
    has_own_output = [
        flag for flag in ("diff", "statistics", "write_baseline") if getattr(arguments, flag)
    ] + ["format"] * (arguments.format not in FOR_PEOPLE)
    if len(has_own_output) > 1:
        first, second = (flag.replace("_", "-") for flag in has_own_output[:2])
        raise UserError(f"--{first} and --{second} each choose the output; give one of them")
    if arguments.fix and "-" in arguments.paths and len(arguments.paths) > 1 and not arguments.diff:
        raise UserError("with --fix, `-` must be the only path, since the fixed text is the output")


def _tasks(arguments: argparse.Namespace) -> tuple[list[Task], list[str]]:
    selected, ignored = _rule_names(arguments.select), _rule_names(arguments.ignore)
    tasks, problems = planned(arguments)
    chosen = [
        task._replace(settings=task.settings._replace(selected=selected, ignored=ignored)) for task in tasks
    ]
    return chosen, problems


def _rule_names(lists: list[str] | None) -> frozenset[str]:
    names = [name for written in lists or () for name in written.replace(",", " ").split()]
    for name in names:
        if name not in SEVERITIES and not is_rule(name):
            raise UserError(unknown_rule(name))
    return frozenset(names)


def _conclude_diff(report: Report, outcomes: list[Outcome]) -> bool:
    bugs = _bugs(report.entries)
    for bug in bugs:
        complain(bug)
    count, files = (
        sum(each.edit_count for each in outcomes),
        sum(bool(each.delivery.output) for each in outcomes),
    )
    print(f"Would apply {counted(count, 'fix', 'fixes')} in {counted(files, 'file')}.", file=sys.stderr)
    return bool(files or bugs)


def _conclude(
    arguments: argparse.Namespace, everything: Report, baseline: "Baseline | None", fixed: int
) -> bool:
    """Writes the report, and says whether it fails the run."""
    stream = _stream(arguments)
    unexpected = [entry for entry in everything.entries if arguments.report_expected or not entry.is_expected]
    report = everything._replace(entries=baseline.new_among(unexpected) if baseline else unexpected)
    fails = any(entry.severity in report.failing for entry in report.entries)
    if arguments.format == "json" and not arguments.report_expected:
        new = set(map(id, report.entries))
        report = report._replace(entries=[e for e in everything.entries if e.is_expected or id(e) in new])
    if arguments.statistics:
        write_statistics(report, stream)
    else:
        import_module(f"mirls.reports.{arguments.format}").write(report, stream)
    if arguments.format in FOR_PEOPLE and (report.paths or not report.problems):
        expected, known = len(everything.entries) - len(unexpected), len(unexpected) - len(report.entries)
        write_summary(report, stream, fixed=fixed, expected=expected, in_baseline=known)
    return fails
