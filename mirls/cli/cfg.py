"""`mirls cfg`."""

import argparse

from mirls.batch.files import read_source, read_standard_input
from mirls.cli.functions import chosen_functions
from mirls.cli.options import add_target_arguments, chosen_options
from mirls.drawings import as_dot, as_mermaid
from mirls.settings import SettingsFinder
from mirls.terminal import write_verbatim
from mirls_backend.engine import Engine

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
    chosen = [placed.source for placed in chosen_functions(analysis, path, name)]
    write_verbatim(_FORMATS[arguments.format](chosen))
    return 0
