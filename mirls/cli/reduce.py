"""`mirls reduce`: shrinks a file while it passes a test, crashes llc, or keeps a finding or a change."""

import argparse
import asyncio
import os
import shutil
import signal
import sys
from contextlib import ExitStack
from itertools import count

from mirls.batch.changes import MIR
from mirls.cli.conversion import read_input, write_output
from mirls.cli.options import add_target_arguments, positive
from mirls.cli.tool_runs import add_tool_arguments
from mirls.errors import UserError
from mirls.running.goals import Goal, PassingProgram, SameCrash, SameEffect, SameFinding
from mirls.running.reducing import Reducer
from mirls.running.tools import find_tools
from mirls.settings.finder import SettingsFinder
from mirls.terminal import printable
from mirls.writing import Output
from mirls_backend.engine import Options

_INTERRUPTED = 130


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE", help="a MIR file, or - for standard input")
    goal = parser.add_argument_group("what to keep").add_mutually_exclusive_group(required=True).add_argument
    goal("--test", metavar="PROGRAM", help="that `PROGRAM FILE` exits with 0")
    goal("--crash", action="store_true", help="the crash of llc on the file's own RUN line")
    goal("--rule", metavar="NAME", help="a finding of this rule")
    goal("--pass", dest="pass_name", metavar="NAME", help="what this pass does to the line of --line")
    add = parser.add_argument
    add("--line", type=positive, metavar="N", help="for --pass: the line of an instruction")
    add("--test-arg", action="append", default=[], metavar="ARG", help="for --test: goes before FILE")
    add("--output", "-o", dest="out", metavar="OUT", help="a file, or - (default: a new NAME.reduced.mir)")
    add_tool_arguments(parser)
    add_target_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if (arguments.pass_name is None) != (arguments.line is None):
        raise UserError("--pass and --line go together: name the pass, and the line that it changes")
    if arguments.test_arg and arguments.test is None:
        raise UserError("--test-arg needs --test")
    out = arguments.out or _unused_name(arguments.path)
    arguments.output = None if out == "-" else Output(out, MIR)
    if arguments.output and not os.path.isdir(os.path.dirname(out) or os.curdir):
        raise UserError(f"{out}: there is no such folder")
    name, text, options = read_input(arguments)
    # Crashes are told apart by addresses, and looking up their names takes longer than llc runs.
    if arguments.test is None:
        os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    goal = _goal(arguments, options)
    try:
        reducer = Reducer(text, options, goal, arguments.jobs, arguments.timeout or None)
        is_finished = _reduce(reducer)
    except UserError as problem:
        raise UserError(f"{name}: {problem}") from None
    if reducer.reduction.has_begun:
        write_output(arguments, reducer.reduction.text)
        place = out if arguments.output else name
        for line in filter(
            None, (("" if is_finished else "interrupted; ") + reducer.summary(), reducer.note())
        ):
            print(printable(f"{place}: {line}"), file=sys.stderr)
    return 0 if is_finished else _INTERRUPTED


def _unused_name(path: str) -> str:
    if path == "-":
        return path
    stem = path.removesuffix(".mir")
    names = (f"{stem}.reduced{f'-{number}' * (number > 1)}.mir" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _goal(arguments: argparse.Namespace, options: Options) -> Goal:
    path = "stdin.mir" if arguments.path == "-" else arguments.path
    if arguments.test is not None:
        return PassingProgram(arguments.test, arguments.test_arg, path, os.getcwd())
    settings = SettingsFinder().settings_for(path)
    if arguments.rule is not None:
        return SameFinding(arguments.rule, settings)
    tools = find_tools(path, arguments.bin or settings.tools_folder, options.llvm_version)
    if arguments.crash:
        return SameCrash(tools, path, options)
    return SameEffect(arguments.pass_name, arguments.line, tools, options)


def _reduce(reducer: Reducer) -> bool:
    """False if it is interrupted, as by Ctrl-C or `timeout`."""
    with ExitStack() as stack:
        earlier = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
        stack.callback(signal.signal, signal.SIGTERM, earlier)
        try:
            if sys.stderr.isatty():
                from tqdm import tqdm

                columns, rows = shutil.get_terminal_size()
                bar = tqdm(bar_format="{elapsed} {desc}", leave=False, ncols=columns - 1, nrows=rows)
                asyncio.run(reducer.run(stack.enter_context(bar).set_description_str))
            else:
                asyncio.run(reducer.run())
        except KeyboardInterrupt:
            return False
    return True
