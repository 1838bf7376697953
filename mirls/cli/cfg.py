"""`mirls cfg`."""

import argparse

from mirls.batch.files import read_source, read_standard_input
from mirls.cli.options import add_target_arguments, chosen_options
from mirls.drawings import as_dot, as_mermaid
from mirls.errors import UserError, suggestion
from mirls.settings import SettingsFinder
from mirls.terminal import write_verbatim
from mirls_backend.engine import CheckedFile, Engine
from mirls_backend.engine.rules import INTERNAL_ERROR, NOT_CHECKED, NOT_MIR
from mirls_backend.readers.yaml_problems import YAML_SYNTAX

_FORMATS = {"dot": as_dot, "mermaid": as_mermaid}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE", help="a file, or - for standard input")
    parser.add_argument("--function", metavar="NAME", help="only this one (default: all)")
    parser.add_argument("--format", choices=_FORMATS, default="dot", help="(default: dot)")
    add_target_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    path, name = "<stdin>" if arguments.path == "-" else arguments.path, arguments.function
    source = read_standard_input(path) if arguments.path == "-" else read_source(path)
    analysis = Engine(chosen_options(arguments, SettingsFinder().settings_for(path).options)).analyze(
        source.text
    )
    names = [placed.function.name for placed in analysis.functions]
    _refuse_to_drop_a_function(analysis, path, name)
    if not names:
        raise UserError(f"{path}: there is no function")
    chosen = [placed.source for placed in analysis.functions if name in (None, placed.function.name)]
    if not chosen:
        raise UserError(f"{path}: there is no function `{name}`{suggestion(name, names)}")
    write_verbatim(_FORMATS[arguments.format](chosen))
    return 0


def _refuse_to_drop_a_function(analysis: CheckedFile, path: str, name: str | None) -> None:
    """What cannot be read may be a function, or hold the one that is wanted."""
    if name is not None and any(placed.function.name == name for placed in analysis.functions):
        return
    for diagnostic in analysis.diagnostics:
        is_unread = diagnostic.rule in (NOT_CHECKED, NOT_MIR, INTERNAL_ERROR, YAML_SYNTAX)
        if is_unread and (diagnostic.rule is YAML_SYNTAX or not analysis.function_at(diagnostic.span.start)):
            line = analysis.position(diagnostic.span.start)[0] + 1
            raise UserError(f"{path}:{line}: not every function can be drawn: {diagnostic.message}")
