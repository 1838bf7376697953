"""The `mirls` command. A subcommand is a module here, with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from mirls import __version__

__all__ = ["main"]

# Only the module of the command that is run is imported.
_COMMANDS = {
    "check": "Report the mistakes in MIR files",
    "rewrite": "Apply a code action wherever it is offered",
    "select": "Turn LLVM IR into short MIR",
    "simplify": "Turn a compiler's dump into a short test",
    "format": "Settle spacing and indentation the way llc prints them",
    "cfg": "Draw a function's control-flow graph",
    "explain": "List the rules, or explain one",
    "target": "List the targets, or import those of another LLVM",
    "server": "Speak the Language Server Protocol on standard input and output",
}


def launch() -> NoReturn:
    """`main` for a process of its own."""
    if sys.argv[1:2] == ["check"]:
        gc.set_threshold(100_000)
    sys.exit(main())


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
    parser = argparse.ArgumentParser(
        prog="mirls", description="A linter and language server for LLVM Machine IR."
    )
    parser.add_argument("--version", action="version", version=f"mirls {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    parsers = {
        name: commands.add_parser(name, help=summary, description=f"{summary}.", allow_abbrev=False)
        for name, summary in _COMMANDS.items()
    }
    if not words or words[0] not in parsers:
        parser.parse_args(words[:1] or ["--help"])
    command = import_module(f"{__name__}.{words[0]}")
    command.add_arguments(parsers[words[0]])
    try:
        status: int = command.run(_parse(parsers[words[0]], words[1:]))
    except (UserError, TablesError) as problem:
        complain(str(problem))
        return 2
    return status


def _parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Flags may stand between paths, which argparse allows only where there is no `--` or subcommand."""
    has_subcommands = any(action.nargs == argparse.PARSER for action in parser._actions)
    return (
        parser.parse_args(words) if has_subcommands or "--" in words else parser.parse_intermixed_args(words)
    )
