"""The bracketed flags of inline assembly, as the numbers that MIR has for them."""

import re

from mirls_backend.model.inline_asm import KINDS, MEMORY_CONSTRAINTS, PROPERTIES
from mirls_backend.tables import Subtarget
from mirls_grammar.lazy_pattern import lazy_pattern

_GROUP = lazy_pattern(r"\$\d+:\[([a-z-]+)(?::(\w+))?(?: tiedto:\$(\d{1,4}))?( foldable)?\]")
_PAST_OPERANDS = lazy_pattern(r", (?:[!<]|debug-|p\w+-instr-symbol|pcsections|mmra)|;| :: |$")
_NESTED = lazy_pattern(r'"[^"]*"|\([^()]*\)')


def properties_word(written: str) -> str:
    names = re.findall(r"\w+", written)
    word = sum(1 << PROPERTIES.index(name) for name in set(names) if name in PROPERTIES)
    return f", {word} /* {' '.join(names)} */"


def flag_word(written: str, rest: str, tables: Subtarget) -> str:
    """`rest` is the line after the flag, since only that shows how many operands the group has."""
    found = _GROUP.match(written)
    if found is None or found[1] not in KINDS:
        return written
    kind, constraint, tied_to, foldable = found.groups()
    word = KINDS.index(kind) | _size(kind, rest) << 3 | bool(foldable) << 30
    if tied_to:
        word |= 1 << 31 | int(tied_to) << 16
    elif kind in ("mem", "func") and constraint in MEMORY_CONSTRAINTS:
        word |= MEMORY_CONSTRAINTS.index(constraint) + 1 << 16
    elif constraint and (register_class := tables.register_class(constraint.lower())):
        word |= register_class.number + 1 << 16
    return f"{word} /* {written.partition('[')[2][:-1]} */"


def _size(kind: str, rest: str) -> int:
    rest = _NESTED.sub("", rest)
    if following := _GROUP.search(rest):
        return rest.count(",", 0, following.start()) - 1
    end = _PAST_OPERANDS.search(rest)
    operands = rest[: end.start() if end else None].split(",")[1:]
    while len(operands) > 1 and "implicit" in operands[-1]:
        operands.pop()
    return min(len(operands), 1) if kind in ("imm", "clobber") else len(operands)
