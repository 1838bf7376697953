"""`mirls find`."""

import argparse
from functools import partial

from mirls.batch.changes import Delivery
from mirls.batch.editing import Edited, edit_files
from mirls.batch.tasks import Task
from mirls.cli.options import add_batch_arguments, planned
from mirls.replacing import SUFFIXES, forms_of, has_bodies, source_to_search
from mirls.terminal import printable
from mirls_backend.replace import Form, found_in
from mirls_grammar.text import LineIndex, line_around

FORMS = """\
in a pattern:
  {a}          one operand, with its flags; the same name twice must be the same operand
  {rest...}    any number of operands
  {_}, {...}   the same, with no name
  ADD{size}rr  a family of opcodes; also ADD{size:W|X}rr and ADD*
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pattern(parser)
    add_paths(parser)


def add_pattern(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class, parser.epilog = argparse.RawDescriptionHelpFormatter, FORMS
    parser.add_argument("pattern", metavar="PATTERN", help="such as '{d} = ADDWrr {a}, {b}'")


def add_paths(parser: argparse.ArgumentParser) -> None:
    help = "a file, a folder of .mir and .ll files, or - for standard input"
    parser.add_argument("paths", nargs="+", metavar="PATH", help=help)
    add_batch_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    """The status is grep's."""
    pattern, _ = forms_of(arguments.pattern)
    tasks, problems = planned(arguments, SUFFIXES)
    outcomes = edit_files(partial(_search_file, pattern=pattern), tasks, arguments.jobs, problems)
    return 2 if problems else int(not any(each.edit_count for each in outcomes or ()))


def _search_file(task: Task, pattern: Form) -> Edited:
    source = source_to_search(task, pattern)
    text = source.text if source else ""
    spans = found_in(text, pattern, has_bodies=has_bodies(task.path))
    position, lines = LineIndex(text if spans else "").position, []
    for span in spans:
        (line, column), quoted = position(span.start), line_around(text, span.start).of(text).strip()
        lines.append(printable(f"{task.path}:{line + 1}:{column + 1}: {quoted}") + "\n")
    return Edited(Delivery("".join(lines)), len(spans))
