"""`mirls select`."""

import argparse
import os

from mirls.batch.files import read_source, read_standard_input, replace_file
from mirls.batch.run import collect_garbage_rarely
from mirls.cli.options import add_target_arguments, chosen_options
from mirls.errors import UserError
from mirls.settings.finder import SettingsFinder
from mirls.terminal import complain, write_verbatim
from mirls_backend.selector import DescriptionError, IrError, select_module


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE.ll", help="LLVM IR as text, or - for standard input")
    parser.add_argument("--generic", action="store_true", help="stop at generic MIR")
    parser.add_argument("--output", "-o", default="-", metavar="OUT", help="where to write (default: -)")
    add_target_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    path, output = arguments.path, arguments.output
    name = "<stdin>" if path == "-" else path
    options = chosen_options(arguments, SettingsFinder().settings_for(name).options)
    source = read_standard_input(name) if path == "-" else read_source(path)
    if "-" not in (path, output) and os.path.exists(output) and os.path.samefile(path, output):
        raise UserError(f"{output}: this is the input, which is not overwritten")
    collect_garbage_rarely()
    try:
        text = select_module(source.text, options, is_generic=arguments.generic)
    except IrError as refusal:
        complain(f"{name}{f':{refusal.line}' if refusal.line else ''}: {refusal}")
        return 1
    except DescriptionError as problem:
        raise UserError(str(problem)) from None
    if output == "-":
        write_verbatim(text)
    else:
        replace_file(output, text)
    return 0
