"""What the commands that make one file from another have in common."""

import argparse
import os
from typing import NamedTuple

from mirls.batch.changes import MIR
from mirls.batch.files import read_source, read_standard_input
from mirls.batch.garbage import collect_garbage_rarely
from mirls.cli.options import add_target_arguments, chosen_options
from mirls.errors import UserError
from mirls.settings.finder import SettingsFinder
from mirls.terminal import write_verbatim
from mirls.writing import Output
from mirls_backend.engine import Options


class Input(NamedTuple):
    name: str
    text: str
    options: Options


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    """Beside a positional `path`, which the command adds."""
    parser.add_argument("--output", "-o", type=_output, metavar="OUT", help="where to write (default: -)")
    add_target_arguments(parser)


def _output(path: str) -> Output | None:
    return None if path == "-" else Output(path, MIR)


def read_input(arguments: argparse.Namespace) -> Input:
    path, output = arguments.path, arguments.output
    name = "<stdin>" if path == "-" else path
    options = chosen_options(arguments, SettingsFinder().settings_for(name).options)
    source = read_standard_input(name) if path == "-" else read_source(path)
    if path != "-" and output and os.path.isfile(output.path) and os.path.samefile(path, output.path):
        raise UserError(f"{output.path}: this is the input, which is not overwritten")
    collect_garbage_rarely()
    return Input(name, source.text, options)


def write_output(arguments: argparse.Namespace, text: str) -> None:
    if arguments.output:
        arguments.output.write(text.encode())
    else:
        write_verbatim(text)
