"""`mirls reduce`: shrinks a file while it passes a test, crashes llc, or keeps a finding or a change."""

import argparse
import asyncio
import os
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import count

from mirls.batch.changes import MIR
from mirls.cli.conversion import read_input, write_output
from mirls.cli.options import add_target_arguments, positive
from mirls.cli.tool_runs import add_tool_arguments, progress_bar
from mirls.errors import UserError
from mirls.running.goals import Goal, PassingProgram, SameCrash, SameEffect, SameFinding
from mirls.running.reducing import Reducer
from mirls.running.tools import find_tools
from mirls.settings.finder import SettingsFinder
from mirls.terminal import printable, write_verbatim
from mirls.writing import Output
from mirls_backend.engine import Options

_INTERRUPTED = 130
_ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE", help="a MIR file, or - for standard input")
    goal = parser.add_argument_group("what to keep").add_mutually_exclusive_group(required=True).add_argument
    goal("--test", metavar="PROGRAM", help="that `PROGRAM FILE` exits with 0")
    goal("--crash", action="store_true", help="the crash of llc on the file's own RUN line")
    goal("--rule", metavar="NAME", help="a finding of this rule: the first, or that on --line")
    goal("--pass", dest="pass_name", metavar="NAME", help="what this pass does to the line of --line")
    add = parser.add_argument
    add("--line", type=positive, metavar="N", help="for --pass or --rule")
    add("--test-arg", action="append", default=[], metavar="ARG", help="for --test: goes before FILE")
    add("--output", "-o", dest="out", metavar="OUT", help="a file, or - (default: a new NAME.reduced.mir)")
    add_tool_arguments(parser)
    add_target_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    _refuse_misuse(arguments)
    out = arguments.out or _unused_name(arguments.path)
    arguments.output = None if out == "-" else Output(out, MIR)
    name, text, options = read_input(arguments)
    if arguments.output:
        arguments.output.try_out()
    goal, reducer = _goal(arguments, options), None
    try:
        reducer = Reducer(text, options, goal, arguments.jobs, arguments.timeout or None)
        if warning := reducer.warning():
            _tell(name, warning)
        _reduce(reducer)
    except UserError as problem:
        raise UserError(f"{name}: {problem}") from None
    finally:
        if reducer and reducer.result:
            _write(arguments, reducer.result.text)
            for line in reducer.summary():
                _tell(out if arguments.output else name, line)
    return int(not reducer.is_repeatable) if reducer.is_finished else _INTERRUPTED


def _refuse_misuse(arguments: argparse.Namespace) -> None:
    if arguments.pass_name is not None and arguments.line is None:
        raise UserError("--pass needs --line: the number of a line that the pass changes")
    if arguments.line and arguments.pass_name is None and arguments.rule is None:
        raise UserError("--line needs --pass or --rule")
    if arguments.test_arg and arguments.test is None:
        raise UserError("--test-arg needs --test")


def _unused_name(path: str) -> str:
    if path == "-" or not os.path.isfile(path):
        return "-"
    stem = path.removesuffix(".mir")
    names = (f"{stem}.reduced{f'-{number}' * (number > 1)}.mir" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _goal(arguments: argparse.Namespace, options: Options) -> Goal:
    path = arguments.path if os.path.isfile(arguments.path) else "stdin.mir"
    if arguments.test is not None:
        return PassingProgram(arguments.test, arguments.test_arg, path, os.getcwd())
    settings = SettingsFinder().settings_for(path)
    if arguments.rule is not None:
        return SameFinding(arguments.rule, arguments.line, settings)
    tools = find_tools(path, arguments.bin or settings.tools_folder, options.llvm_version)
    if arguments.crash:
        return SameCrash(tools, path, options)
    return SameEffect(arguments.pass_name, arguments.line, tools, path, options)


def _reduce(reducer: Reducer) -> None:
    with progress_bar(bar_format="{elapsed} {desc}") as bar, suppress(asyncio.CancelledError):
        asyncio.run(_until_ended(reducer, bar.set_description_str if bar is not None else lambda _: None))


async def _until_ended(reducer: Reducer, report: Callable[[str], None]) -> None:
    """Ctrl-C, `timeout` or a lost terminal cancels it, and a second does not cut the clearing up short."""
    loop, task = asyncio.get_running_loop(), asyncio.create_task(reducer.run(report))

    def stop() -> None:
        if not task.cancelling():
            task.cancel()

    with ExitStack() as stack:
        for ending in (each for each in signal.Signals if each.name in _ENDINGS):
            # What `nohup` or `&` has ignored stays so.
            if signal.getsignal(ending) != signal.SIG_IGN:
                earlier = signal.signal(ending, lambda *_: loop.call_soon_threadsafe(stop))
                stack.callback(signal.signal, ending, earlier)
        await task


def _write(arguments: argparse.Namespace, text: str) -> None:
    try:
        write_output(arguments, text)
    except UserError as problem:
        # It may have taken hours.
        write_verbatim(text)
        raise UserError(f"{problem}; the result is on standard output instead") from None


def _tell(name: str, line: str) -> None:
    print(printable(f"{name}: {line}"), file=sys.stderr)
