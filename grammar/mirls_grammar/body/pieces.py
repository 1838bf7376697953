"""Cuts a line at the separators that llc prints, so that callers can memoise the parse of each piece.

Nine operands in ten have been seen before. A cut is only a proposal: it stands if the grammar accepts
every piece, and otherwise the line is parsed whole. A cut inside brackets, a string or a comment always
leaves a piece that the grammar refuses.
"""

import re

from mirls_grammar.lazy_pattern import lazy_pattern

_HEAD = lazy_pattern(r"(?:[a-z][a-z-]* (?=[A-Za-z]))*[^ ]+")
_COMMA_OUTSIDE_BRACKETS = lazy_pattern(r", (?![^(]*\))")
_BETWEEN_MEMORY_OPERANDS = lazy_pattern(r"(?<=\)), (?=\()")

split_at_numbers = re.compile(r"(%(?:ir\.|bb\.|stack\.|ir-block\.|)0*)([0-9]++)").split
"""Gives the text before each numbered name, its sigil and its digits, and last the rest of the text.

Leading zeros go with the sigil, so that equal numbers have equal digits.
"""

InstructionPieces = tuple[list[str], str, list[str], list[str]]
"""For the start symbols `register` (the results), `head`, `argument` and `memory_operand`."""


def cut_instruction(line: str) -> InstructionPieces:
    """`line` has no indentation."""
    if ";" in line:
        line = line.partition(";")[0].rstrip(" \t")
    line, has_memory, memory = line.partition(" :: ")
    results, has_results, rest = line.partition(" = ")
    rest = rest if has_results else results
    head, _, arguments = rest.partition(" ")
    if head.islower() and (flagged := _HEAD.match(rest)):
        head, arguments = flagged[0], rest[flagged.end() + 1 :]
    if "(" in arguments:
        cut_arguments = _COMMA_OUTSIDE_BRACKETS.split(arguments)
    else:
        cut_arguments = arguments.split(", ") if arguments else []
    return (
        results.split(", ") if has_results else [],
        head,
        cut_arguments,
        _BETWEEN_MEMORY_OPERANDS.split(memory) if has_memory else [],
    )


def cut_list(line: str, keyword: str) -> list[str] | None:
    """The items of a `successors:` or `liveins:` line, if it is one."""
    if not line.startswith(f"{keyword}: "):
        return None
    return line[len(keyword) + 2 :].partition(";")[0].split(", ")


def cut_label(line: str) -> tuple[str, list[str]]:
    """For the start symbols `label` and `block_attribute`."""
    name, has_attributes, attributes = line.partition(" (")
    if not (has_attributes and attributes.endswith("):")) or ":" in name or ";" in line:
        return line, []
    return f"{name}:", attributes[:-2].split(", ")
