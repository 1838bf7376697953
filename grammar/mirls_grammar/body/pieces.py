"""Cuts a line at the separators that llc prints, so that callers can memoise the parse of each piece.

Nine operands in ten have been seen before. A cut is only a proposal: it stands if the grammar accepts
every piece, and otherwise the line is parsed whole. A cut inside brackets, a string or a comment always
leaves a piece that the grammar refuses.
"""

import re
from typing import NamedTuple

_HEAD = re.compile(r"(?:[a-z][a-z-]* (?=[A-Za-z]))*[^ ]+")
_COMMA_OUTSIDE_BRACKETS = re.compile(r", (?![^(]*\))")
_BETWEEN_MEMORY_OPERANDS = re.compile(r"(?<=\)), (?=\()")


class InstructionPieces(NamedTuple):
    """Each field names the start symbol of body.lark that parses it."""

    registers: list[str]
    head: str
    arguments: list[str]
    memory_operands: list[str]


def cut_instruction(line: str) -> InstructionPieces | None:
    """`line` has no indentation."""
    if ";" in line:
        line = line.partition(";")[0].rstrip()
    line, has_memory, memory = line.partition(" :: ")
    results, has_results, rest = line.partition(" = ")
    if not has_results:
        rest = results
    head = _HEAD.match(rest)
    if head is None:
        return None
    arguments = rest[head.end() + 1 :]
    return InstructionPieces(
        results.split(", ") if has_results else [],
        head[0],
        (_COMMA_OUTSIDE_BRACKETS.split(arguments) if "(" in arguments else arguments.split(", "))
        if arguments
        else [],
        _BETWEEN_MEMORY_OPERANDS.split(memory) if has_memory else [],
    )


def cut_list(line: str, keyword: str) -> list[str] | None:
    """The items of a `successors:` or `liveins:` line, if it is one."""
    if not line.startswith(f"{keyword}: "):
        return None
    return line[len(keyword) + 2 :].partition(";")[0].split(", ")
