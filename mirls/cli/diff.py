"""`mirls diff`, which git can also run as its external diff."""

import argparse
import json
import os
import sys
from typing import NamedTuple

from mirls.batch.files import read_source, read_standard_input
from mirls.batch.garbage import collect_garbage_rarely
from mirls.cli.options import add_target_arguments, chosen_options
from mirls.errors import UserError, suggestion
from mirls.settings import SettingsFinder
from mirls.terminal import Painter, complain, printable
from mirls_backend.compare import Change, compare_files, compare_texts, render
from mirls_backend.engine import Engine, Options

_GIT_COUNTS = (7, 8, 9)
"""A path, then a file, a hash and a mode for each side. A rename adds the new path and a note."""
_PATH_COUNTER = "GIT_DIFF_PATH_COUNTER"
"""git sets it for an external diff, and so for a difftool."""


class _Side(NamedTuple):
    path: str
    name: str
    """What the user calls it. git's files are temporary ones."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] [options] A B"
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="A B",
        help="two files, one of which may be - for standard input; or what git gives an external diff",
    )
    parser.add_argument("--function", metavar="NAME", help="only this one and its checks (default: all)")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="(default: text)")
    add_target_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    paths, is_under_git = arguments.paths, _PATH_COUNTER in os.environ
    if len(paths) in _GIT_COUNTS and all(_is_mode(paths[index]) for index in (3, 6)):
        _run_for_git(arguments, _Side(paths[1], paths[0]), _Side(paths[4], [*paths, paths[0]][7]))
        return 0
    if len(paths) == 1 and is_under_git:
        print(f"* Unmerged path {printable(paths[0])}")
        return 0
    if len(paths) != 2:
        raise UserError(f"expected two files to compare, not {len(paths)}")
    if paths == ["-", "-"]:
        raise UserError("only one of the files can be standard input")
    # `git difftool` names the file in $BASE.
    name = os.environ.get("BASE") if is_under_git else None
    old, new = (_Side(path, name or ("<stdin>" if path == "-" else path)) for path in paths)
    changes = _compare(arguments, old, new)
    _write(arguments.format, old, new, changes)
    return int(bool(changes))


def _is_mode(word: str) -> bool:
    return word == "." or word.isdecimal()


def _run_for_git(arguments: argparse.Namespace, old: _Side, new: _Side) -> None:
    """git gives up on the other files if this fails."""
    try:
        if old.name.endswith(".mir") or new.name.endswith(".mir"):
            changes = _compare(arguments, old, new)
        else:
            changes = compare_texts(_read(old), _read(new))
    except UserError as problem:
        complain(f"{new.name} is not compared: {problem}")
    else:
        _write(arguments.format, old, new, changes, is_named=old.name != new.name)


def _read(side: _Side) -> str:
    return (read_standard_input(side.name) if side.path == "-" else read_source(side.path)).text


def _compare(arguments: argparse.Namespace, old: _Side, new: _Side) -> list[Change]:
    # One side is often a copy, far from the settings that it was written under.
    finder = SettingsFinder()
    found = (finder.settings_for(side.name).options for side in (new, old))
    options = chosen_options(arguments, next((each for each in found if each != Options()), Options()))
    texts = _read(old), _read(new)
    collect_garbage_rarely()
    # With no line end after it, a last `...` would be an error.
    files = [Engine(options).analyze(text.removesuffix("\n") + "\n") for text in texts]
    changes, name = compare_files(*files), arguments.function
    if name is None:
        return changes
    names = [placed.function.name for file in files for placed in file.functions]
    if name not in names:
        raise UserError(f"neither file has a function `{name}`{suggestion(name, names)}")
    return [change for change in changes if change.function == name]


def _write(format: str, old: _Side, new: _Side, changes: list[Change], *, is_named: bool = False) -> None:
    if format == "json":
        print(json.dumps({"old": old.name, "new": new.name, "changes": [each.as_json() for each in changes]}))
    elif changes or is_named:
        paint = Painter(sys.stdout, is_paged=os.environ.get("GIT_PAGER_IN_USE") == "true")
        print(paint("strong", printable(" ".join(["diff", *dict.fromkeys((old.name, new.name))]))))
        sys.stdout.write(render(changes, lambda style, line: paint(style, printable(line))))
