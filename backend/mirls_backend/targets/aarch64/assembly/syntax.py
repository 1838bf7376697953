"""Fills in an opcode's template. The tables' example of each operand tells how it is printed."""

import re

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.model import FrameIndex
from mirls_backend.targets.aarch64.assembly import numbers, registers, relocations
from mirls_backend.targets.aarch64.assembly.line import Line

_HOLE = r"(#?)\{(\d+)\}"
_TAKES_A_SYMBOL = r"(LDR|STR|PRFM)\w*ui|(ADD|SUB)S?[WX]ri"


def filled(line: Line) -> str:
    syntax, examples = line.tables.assembly_syntax(line.opcode), line.tables.syntax_examples(line.opcode)
    if syntax is None or len(examples) != len(re.findall(_HOLE, syntax)):
        raise Unprintable
    _check_ties(line)
    remaining = iter(examples)
    return re.sub(_HOLE, lambda hole: _operand(line, hole, next(remaining)), syntax)


def _check_ties(line: Line) -> None:
    """The template does not say which of the two llc would print."""
    for index, described in enumerate(line.opcode.operands):
        names = {
            line.physical(index),
            line.physical(index if described.tied_to is None else described.tied_to),
        }
        if len(names - {""}) > 1:
            raise Unprintable


def _operand(line: Line, hole: re.Match[str], example: str) -> str:
    mark, index = hole[1], int(hole[2])
    if "|" not in example:
        if hole.string[hole.start() - 1] == "[":
            # An address is the value from before the write-back.
            uses = (use for use, described in enumerate(line.opcode.operands) if described.tied_to == index)
            index = next(uses, index)
        return registers.spelt(line, index, example)
    if not line.is_number(index):
        is_label = line.opcode.operands[index].kind == "pcrel"
        if not is_label and not (index == 2 and re.fullmatch(_TAKES_A_SYMBOL, line.name)):
            raise Unprintable
        return relocations.spelt(line, index)
    has_slot = any(isinstance(operand, FrameIndex) for operand in line.operands)
    return mark + numbers.spelt(line, index, example, may_be_far=has_slot)
