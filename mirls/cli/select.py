"""`mirls select`."""

import argparse

from mirls.cli.conversion import add_output_arguments, read_input, write_output
from mirls.errors import UserError
from mirls.terminal import complain
from mirls_backend.selector import DescriptionError, IrError, select_module


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE.ll", help="LLVM IR as text, or - for standard input")
    parser.add_argument("--generic", action="store_true", help="stop at generic MIR")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    name, text, options = read_input(arguments)
    try:
        write_output(arguments, select_module(text, options, is_generic=arguments.generic))
    except IrError as refusal:
        complain(f"{name}{f':{refusal.line}' if refusal.line else ''}: {refusal}")
        return 1
    except DescriptionError as problem:
        raise UserError(str(problem)) from None
    return 0
