"""`mirls simplify`."""

import argparse

from mirls.cli.conversion import add_output_arguments, read_input, write_output
from mirls.terminal import complain
from mirls_backend.engine import Engine
from mirls_backend.simplify import NotSimplifiedError, simplify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE", help="MIR as llc writes it, or - for standard input")
    parser.add_argument("--function", metavar="NAME", help="keep only this function")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    name, text, options = read_input(arguments)
    try:
        write_output(arguments, simplify(Engine(options).analyze(text), options, arguments.function))
    except NotSimplifiedError as refusal:
        complain(f"{name}: {refusal}")
        return 1
    return 0
