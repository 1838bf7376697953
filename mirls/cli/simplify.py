"""`mirls simplify`."""

import argparse

from mirls.batch.changes import about_checks
from mirls.cli.conversion import add_output_arguments, read_input, write_output
from mirls.terminal import complain
from mirls_backend.engine import Engine
from mirls_backend.simplify import NotSimplifiedError, simplify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE", help="MIR as llc writes it, or - for standard input")
    parser.add_argument("--function", metavar="NAME", help="keep only this function")
    parser.add_argument(
        "--drop-ir", action="store_true", help="give the shortest file, from which llc may make other code"
    )
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    name, text, options = read_input(arguments)
    try:
        result = simplify(
            Engine(options).analyze(text), options, arguments.function, drops_ir=arguments.drop_ir
        )
    except NotSimplifiedError as refusal:
        complain(f"{name}: {refusal}")
        return 1
    write_output(arguments, result.text)
    if result.note:
        complain(about_checks(arguments.output.path if arguments.output else name, result.note))
    return 0
