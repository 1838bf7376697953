"""Cuts the MIR-like lines of patterns and templates into their parts."""

import re
from typing import NamedTuple

from mirls_backend.described.file import DescriptionError

_LINE = re.compile(r"(?:([%$][^={}]*?)\s*=\s*)?([A-Za-z_]\w*)(?:\s+(.*?))??(?:\s*::\s*(.+))?", re.ASCII)
_REGISTER = re.compile(r"((?:[a-z-]+ +)*)%(?!subreg\.)([A-Za-z_]\w*)(\.\w+)?(?::(\w+))?", re.ASCII)


class WrittenInstruction(NamedTuple):
    results: list[str]
    opcode: str
    operands: list[str]
    memory: list[str]


class WrittenRegister(NamedTuple):
    """`killed %name.subregister:kind`."""

    before: str
    name: str
    after: str
    kind: str


def lines_of(text: str, place: str) -> list[WrittenInstruction]:
    lines = []
    for written in filter(None, (line.partition(";")[0].strip() for line in text.splitlines())):
        found = _LINE.fullmatch(written)
        if found is None:
            raise DescriptionError(f"{place}: `{written}` is not an instruction")
        results, operands, memory = (items_of(found[part] or "", place) for part in (1, 3, 4))
        lines.append(WrittenInstruction(results, found[2], operands, memory))
    return lines


def items_of(text: str, place: str) -> list[str]:
    """Cuts at the commas that are outside brackets and strings."""
    items, start, depth = [], 0, 0
    for index, character in enumerate(re.sub(r'"[^"]*"', lambda string: "_" * len(string[0]), text) + ","):
        depth += (character in "({") - (character in ")}")
        if character == "," and not depth:
            items.append(text[start:index].strip())
            start = index + 1
    if depth or (text and "" in items):
        raise DescriptionError(f"{place}: `{text}` has {'unbalanced brackets' if depth else 'a stray comma'}")
    return items if text else []


def register_of(operand: str) -> WrittenRegister | None:
    found = _REGISTER.fullmatch(operand)
    return WrittenRegister(*found.groups("")) if found else None


def integer_of(operand: str) -> int | None:
    return int(operand, 0) if re.fullmatch(r"-?(0|[1-9][0-9]{0,60}|0x[0-9A-Fa-f]{1,60})", operand) else None
