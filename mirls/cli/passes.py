"""`mirls passes`."""

import argparse
import json
import os
import shlex
import sys
import tempfile
from collections.abc import Iterable

from mirls.batch.files import read_source
from mirls.batch.garbage import collect_garbage_rarely
from mirls.batch.logs import entry_of_fault, faults_of, open_log
from mirls.cli.options import add_target_arguments, chosen_options
from mirls.errors import UserError
from mirls.pass_logs import failure_notes, functions_named, register_named, steps_named, verdicts
from mirls.reports import passes as tables
from mirls.reports import text as text_report
from mirls.reports.entries import Report
from mirls.settings import Settings, SettingsFinder
from mirls.terminal import Painter, complain, counted, printable, write_verbatim
from mirls_backend.compare import render
from mirls_backend.pipeline import Log, Step, Views, as_test, changes_of, introductions, story_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "PASS is an id such as machine-cp, `greedy,1` for its second run, or a dump's number."
    parser.add_argument(
        "path", metavar="LOG", help="what llc printed, - for standard input, or a .ll or .mir file"
    )
    parser.add_argument("--function", metavar="NAME", help="only this one (default: all)")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="(default: text)")
    add = parser.add_argument_group("questions").add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="name the first pass after which each error or warning appears")
    add("--find", metavar="TEXT", help="list the passes that introduce this text")
    add("--diff", metavar="PASS", help="show what that pass did, by meaning")
    add(
        "--follow", metavar="REGISTER", help="tell where a value is made, merged, split, spilled and assigned"
    )
    add("--show", metavar="PASS", help="print the function after that pass as a .mir file")
    add = parser.add_argument_group("running llc", "For a .ll or .mir file.").add_argument
    add("--bin", metavar="DIR", help="the folder of llc (default: the checkout's build, or PATH)")
    add(
        "--llc-flags",
        action="append",
        default=[],
        metavar="FLAGS",
        help="more flags, as in --llc-flags='-O3'",
    )
    add("--timeout", type=float, default=600, metavar="SECONDS", help="0 for none (default: 600)")
    add_target_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    collect_garbage_rarely()
    name = "<stdin>" if arguments.path == "-" else arguments.path
    settings = SettingsFinder().settings_for(name)
    settings = settings._replace(options=chosen_options(arguments, settings.options))
    with open_log(arguments.path) as log:
        if log.is_log:
            return _answer(arguments, name, log, settings)
    if not name.endswith((".ll", ".mir", ".bc")):
        raise UserError(
            f"{name} has no listing of machine code; make a log with `llc -print-after-all 2> LOG`"
        )
    with tempfile.TemporaryDirectory(prefix="mirls-") as folder:
        return _answer_from_llc(arguments, os.path.join(folder, "log"), settings)


def _answer_from_llc(arguments: argparse.Namespace, log_path: str, settings: Settings) -> int:
    from mirls.running.pass_log import logging_command, target_of, write_log
    from mirls.running.shell import ShellError
    from mirls.running.tools import find_tools

    path, options = arguments.path, settings.options
    text = "" if path.endswith(".bc") else read_source(path).text
    llc = find_tools(path, arguments.bin or settings.tools_folder, options.llvm_version or None).require(
        "llc"
    )
    try:
        extra = [word for flags in arguments.llc_flags for word in shlex.split(flags)]
    except ValueError as problem:
        raise UserError(f"--llc-flags: {str(problem).lower()}") from None
    target = target_of(text, options.target, extra)
    try:
        status = write_log(
            logging_command(llc, path, text, target, extra), log_path, arguments.timeout or None
        )
    except ShellError as problem:
        raise UserError(f"llc {problem}") from None
    with open_log(log_path) as log:
        if not log.steps:
            with open(log_path, errors="replace") as file:
                said = next(
                    (line.strip() for line in file if "error" in line.lower() or "Unknown" in line), ""
                )
            raise UserError(f"llc printed no machine code for {path}" + f": {said}" * bool(said))
        if status:
            complain(f"llc failed; its last dump is of `{log.steps[-1].function}` {log.label(log.steps[-1])}")
        settings = settings._replace(options=options._replace(target=target))
        return _answer(arguments, f"<log of {path}>", log, settings)


def _answer(arguments: argparse.Namespace, name: str, log: Log, settings: Settings) -> int:
    functions = functions_named(log, arguments.function, name)
    steps = log.steps if arguments.function is None else log.functions[arguments.function]
    views, is_json = Views(log, settings.options), arguments.format == "json"
    if arguments.check:
        return _check(name, views, steps, settings, is_json)
    if arguments.diff is not None:
        return _diff(views, steps_named(log, functions, arguments.diff), is_json)
    if arguments.show is not None:
        return _show(views, steps_named(log, functions, arguments.show), is_json)
    if arguments.follow is not None:
        return _follow(log, functions, arguments.follow, is_json)
    if arguments.find is not None:
        return _find(log, steps, arguments.find, is_json)
    if is_json:
        _write_json(tables.row(log, step) for step in steps if not step.dump.is_omitted)
    else:
        tables.write_passes(log, functions, sys.stdout)
        for note in failure_notes(log):
            print(f"\n{printable(note)}")
    return 0


def _write_json(rows: Iterable[dict[str, object]]) -> None:
    for place, row in enumerate([*map(json.dumps, rows)] or [""]):
        sys.stdout.write(f"{',' if place else '['}\n{row}")
    print("\n]")


def _check(name: str, views: Views, steps: list[Step], settings: Settings, is_json: bool) -> int:
    found = [
        (each.step, entry_of_fault(name, views, each, settings)) for each in faults_of(views, steps, settings)
    ]
    if is_json:
        _write_json(tables.fault_row(views.log, step, entry) for step, entry in found)
        return int(bool(found))
    text_report.write(Report([entry for _, entry in found], [name], [], frozenset()), sys.stdout)
    for sentence in verdicts(views.log, (step for step, _ in found), len(steps)) + failure_notes(views.log):
        print(printable(sentence))
    return int(bool(found))


def _diff(views: Views, steps: list[Step], is_json: bool) -> int:
    log, paint = views.log, Painter(sys.stdout)
    if all(step.previous is None for step in steps):
        raise UserError(f"there is no earlier dump to compare with the one {log.label(steps[0])}")
    found = [(step, changes_of(views, step)) for step in steps if step.previous is not None]
    if is_json:
        _write_json(
            tables.row(log, step) | {"changes": [c.as_json() for c in changes]} for step, changes in found
        )
    for step, changes in [] if is_json else found:
        before = log.before(step)
        assert before
        words = f"{step.function}: {log.label(step)}, against {log.label(before)}"
        same = ": the same in meaning" if step.dump.is_changed else ": no change"
        print(paint("strong", printable(words + same * (not changes))))
        sys.stdout.write(render(changes, lambda style, line: paint(style, printable(line))))
    return int(any(changes for _, changes in found))


def _show(views: Views, steps: list[Step], is_json: bool) -> int:
    if not views.guess.has_target:
        raise UserError("the log does not show its target; name it with --triple")
    made = as_test(views, steps)
    if is_json:
        print(json.dumps({"text": made.text, "made_up": made.made_up, "errors": made.errors}))
        return 0
    write_verbatim(made.text)
    for note in made.made_up:
        print(printable(f"note: {note}"), file=sys.stderr)
    if made.errors:
        complain(f"llc may refuse this file: `mirls check` finds {counted(made.errors, 'error')} in it")
    return 0


def _find(log: Log, steps: list[Step], text: str, is_json: bool) -> int:
    found = list(introductions(log, steps, text))
    if is_json:
        _write_json(tables.row(log, step) | {"lines": tables.line_rows(lines)} for step, lines in found)
    else:
        for step, lines in found:
            tables.write_lines(f"{step.function}: {log.label(step)}", lines, sys.stdout)
    if not found:
        print(printable(f"No dump has `{text}`."), file=sys.stderr)
    return 0


def _follow(log: Log, functions: list[str], written: str, is_json: bool) -> int:
    register = register_named(written)
    events = [event for function in functions for event in story_of(log, function, register)]
    if not events:
        raise UserError(f"no dump has the register `{register}`")
    if is_json:
        _write_json(
            tables.row(log, step) | {"event": kind, "message": words, "lines": tables.line_rows(lines)}
            for step, kind, words, lines in events
        )
    for step, _, words, lines in [] if is_json else events:
        tables.write_lines(f"{step.function}: {log.label(step)}: {words}", lines, sys.stdout)
    return 0
