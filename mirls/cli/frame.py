"""`mirls frame`."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

from mirls.batch.files import read_source, read_standard_input
from mirls.cli.functions import chosen_functions
from mirls.cli.options import add_target_arguments, chosen_options
from mirls.errors import UserError
from mirls.reports.frames import as_text
from mirls.settings import SettingsFinder
from mirls.terminal import complain, write_verbatim
from mirls_backend.engine import Engine, Options
from mirls_backend.engine.checked_file import CheckedFile, PlacedFunction
from mirls_backend.ide.frame_picture import frame_picture, why_no_picture
from mirls_backend.model import Instruction
from mirls_grammar.named_tuple import NamedTuple


class _Subject(NamedTuple):
    placed: PlacedFunction
    line_of: Callable[[Instruction], int | None]
    """In the user's file, from 1."""
    stage: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", metavar="FILE", help="a .mir file, a log of llc, or - for MIR on standard input"
    )
    parser.add_argument("--function", metavar="NAME", help="only this one (default: all)")
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--line",
        type=int,
        metavar="N",
        help="as it is before the instruction on this line (default: the first call)",
    )
    add("--after", metavar="PASS", help="in a log, the dump after this pass (default: the last)")
    add_target_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    path = "<stdin>" if arguments.path == "-" else arguments.path
    options = chosen_options(arguments, SettingsFinder().settings_for(path).options)
    is_mir = arguments.path == "-" or path.endswith(".mir")
    texts, refusals = [], []
    for subject in _in_file(arguments, path, options) if is_mir else _in_log(arguments, path, options):
        function, point = subject.placed.function, _instruction_on(subject, arguments.line)
        if arguments.line is not None and point is None:
            continue
        refusal = why_no_picture(function)
        picture = None if refusal else frame_picture(function, point)
        if picture is None:
            refusals.append(
                f"{path}: no frame for `{function.name}`: {refusal or 'no path gets to that line'}"
            )
            continue
        where = f"before line {subject.line_of(picture.instruction)} ({picture.instruction.opcode.name})"
        texts.append(as_text(picture, f"{function.name}{subject.stage}, {where}"))
    if not texts:
        raise UserError(refusals[0] if refusals else f"{path}:{arguments.line}: there is no instruction here")
    write_verbatim("\n".join(texts))
    for refusal in refusals:
        complain(refusal)
    return 0


def _instruction_on(subject: _Subject, line: int | None) -> Instruction | None:
    instructions = () if line is None else subject.placed.function.instructions()
    return next((each for each in instructions if subject.line_of(each) == line), None)


def _line_in(checked: CheckedFile, placed: PlacedFunction, instruction: Instruction) -> int:
    return checked.position(placed.offset + placed.source.span(instruction).start)[0] + 1


def _in_file(arguments: argparse.Namespace, path: str, options: Options) -> Iterator[_Subject]:
    if arguments.after is not None:
        raise UserError(f"--after is for a log, and {path} is MIR")
    source = read_standard_input(path) if arguments.path == "-" else read_source(path)
    checked = Engine(options).analyze(source.text)
    for placed in chosen_functions(checked, path, arguments.function):
        yield _Subject(placed, partial(_line_in, checked, placed))


def _in_log(arguments: argparse.Namespace, path: str, options: Options) -> Iterator[_Subject]:
    from mirls.batch.logs import open_log
    from mirls.pass_logs import functions_named, steps_named
    from mirls_backend.pipeline import View, Views

    def line_in_log(view: View, placed: PlacedFunction, instruction: Instruction) -> int | None:
        return view.line_in_log(_line_in(view.checked, placed, instruction))

    with open_log(path) as log:
        if not log.is_log:
            yield from _in_file(arguments, path, options)
            return
        views, names = Views(log, options), functions_named(log, arguments.function, path)
        if not views.guess.has_target:
            raise UserError(f"{path} does not show its target; name it with --triple")
        if arguments.line is not None:
            earlier = [
                step for step in log.steps if step.dump.line < arguments.line and not step.dump.is_omitted
            ]
            steps = [step for step in earlier[-1:] if step.function in names]
        elif arguments.after is not None:
            steps = steps_named(log, names, arguments.after)
        else:
            steps = [log.functions[name][-1] for name in names]
        for step in steps:
            view = views.of(step)
            for placed in view.checked.functions:
                yield _Subject(placed, partial(line_in_log, view, placed), f" {log.label(step)}")
