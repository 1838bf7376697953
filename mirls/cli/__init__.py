"""The `mirls` command. A subcommand is a module here, with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import NoReturn

from mirls import __version__

__all__ = ["main"]

# Only the module of the command that is run is imported.
_COMMANDS = {
    "check": "Report the mistakes in MIR files",
    "test": "Run tests with LLVM's tools, as lit does",
    "update-checks": "Write tests' FileCheck lines anew with LLVM's update script",
    "rewrite": "Apply a code action wherever it is offered",
    "find": "List the instructions of one form",
    "replace": "Change the instructions of one form, and the FileCheck lines that spell them",
    "select": "Turn LLVM IR into short MIR",
    "simplify": "Turn a compiler's dump into a short test",
    "reduce": "Shrink a file while it still shows a failure",
    "format": "Settle spacing and indentation the way llc prints them",
    "diff": "Compare two files by meaning",
    "passes": "Find which of llc's passes did what, in its log",
    "cfg": "Draw a function's control-flow graph",
    "frame": "Draw a function's stack frame",
    "explain": "List the rules, or explain one",
    "target": "List the targets, or import those of another LLVM",
    "server": "Speak the Language Server Protocol on standard input and output",
}


def launch() -> NoReturn:
    """`main` for a process of its own."""
    if sys.argv[1:2] != ["check"]:
        sys.exit(main())
    gc.set_threshold(2_000_000)  # Imports make no garbage.
    statuses: list[int] = []
    # Registered first, it runs after the handlers of what the check imports, such as `multiprocessing`.
    atexit.register(_leave, statuses)
    statuses.append(main())
    sys.exit(statuses[0])


def _leave(statuses: list[int]) -> None:
    """Spares the interpreter from freeing every module and memo. After a crash there is no status."""
    if statuses:
        with suppress(OSError, AttributeError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(statuses[0])


def main(argv: Sequence[str] | None = None) -> int:
    try:
        status = _run(sys.argv[1:] if argv is None else list(argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except OSError as problem:
        # Python would flush standard output again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(problem, BrokenPipeError):
            return 141
        print(f"mirls: {problem}", file=sys.stderr)
        return 2
    return status


def _run(words: list[str]) -> int:
    from mirls.errors import UserError
    from mirls.terminal import complain
    from mirls_backend.tables import TablesError

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if not words or words[0] not in _COMMANDS:
        _top_parser().parse_args(words[:1] or ["--help"])
    command = import_module(f"{__name__}.{words[0].replace('-', '_')}")
    parser = argparse.ArgumentParser(
        prog=f"mirls {words[0]}",
        description=f"{_COMMANDS[words[0]]}.",
        allow_abbrev=False,
        # argparse makes a formatter for each flag, and one that is told no width imports much to find it.
        formatter_class=partial(argparse.HelpFormatter, width=_columns() - 2),
    )
    command.add_arguments(parser)
    try:
        status: int = command.run(_parse(parser, words[1:]))
    except (UserError, TablesError) as problem:
        complain(str(problem))
        return 2
    return status


def _top_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mirls", description="A linter and language server for LLVM Machine IR."
    )
    parser.add_argument("--version", action="version", version=f"mirls {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _columns() -> int:
    if (given := os.environ.get("COLUMNS", "")).isdecimal() and int(given):
        return int(given)
    try:
        return os.get_terminal_size().columns or 80
    except OSError:
        return 80


def _parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Flags may stand between paths, which argparse allows only where there is no `--` or subcommand."""
    has_subcommands = any(action.nargs == argparse.PARSER for action in parser._actions)
    if has_subcommands or "--" in words:
        return parser.parse_args(words)
    # The intermixed parse first formats the whole usage message, so it is kept for when it is needed.
    arguments, left = parser.parse_known_args(words)
    return parser.parse_intermixed_args(words) if left else arguments
