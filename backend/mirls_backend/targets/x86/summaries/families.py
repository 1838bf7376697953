"""Finds an opcode's family.

A family is one or more regular expressions, with spaces between them, and a template. The first match counts.
An expression matches a vector opcode's `encoding.operation`, or any other's name without the marks of its
encoding; and then, if it goes on after a colon, its `shape_of`.

| Written | Means |
|---|---|
| `<word>`, `<word2>` | In an expression, a key of `WORDS["word"]`; in a template, its value |
| `<table@word>` | What `WORDS["table"]` has for the same key |
| `{a}`, `{b}`, `{c}`, `{e}`, `{f}`, `{g}` | The inputs in order; `{x}`, `{y}` and `{z}` count from the last |
| `{d}`, `{d2}` | The results |
| `{b:count}` | Also gives the operand one of the `ROLES`. After ` // `, that is all that it does |
| `{as}`, `{n}`, `{bits}`, `{lanes}` | The elements, how many they are, the vector's length, and its lanes |
| ` ! ` | What follows is said of the flags, in place of "it sets the flags" |
"""

import re
from functools import cache

from mirls_backend.facets.families import Families
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.summaries import (
    control,
    floating,
    integer,
    packed,
    pseudos,
    shuffles,
    system,
    x87,
)
from mirls_backend.targets.x86.summaries.words import ELEMENT_BITS, WORDS
from mirls_grammar.named_tuple import NamedTuple

_MARKS = re.compile(r"^LOCK_(?!PREFIX)|_(NF|ND|EVEX|REV|NOREX|alt)(?=_|$)")
_WORD = re.compile(r"<(?:(\w+)@)?(([a-z]+)2?)>")
_ELEMENT_WORDS = ("e", "e2", "fp", "fp2", "format", "format2", "gathered")


class Family(NamedTuple):
    template: str
    unspoken: str
    flags: str
    keys: dict[str, str]
    """What each `<word>` matched."""

    @property
    def element_bits(self) -> int:
        """Of the widest element that is named."""
        return max((ELEMENT_BITS[self.keys[word]] for word in _ELEMENT_WORDS if word in self.keys), default=8)

    @property
    def is_scalar(self) -> bool:
        return any(self.keys.get(word) in ("ss", "sd", "sh") for word in ("fp", "format", "format2"))

    def elements(self, vector_bits: int, adjective: str) -> str:
        if vector_bits == self.element_bits:
            return f"as one {vector_bits}-bit integer"
        if "fp" in self.keys:
            kind = f"{WORDS['fp'][self.keys['fp']]} floating-point values"
        else:
            kind = f"{adjective} {self.element_bits}-bit integers".lstrip()
        return (
            f"as scalar {kind}" if self.is_scalar else f"as {vector_bits // self.element_bits} packed {kind}"
        )


@cache
def _families(is_vector: bool) -> Families:
    """Its words stand for their keys, since a template may look one key up in several tables."""
    modules = (floating, packed, shuffles) if is_vector else (pseudos, integer, control, x87, system)
    keys = {word + twin: {key: key for key in table} for word, table in WORDS.items() for twin in ("", "2")}
    rows = (
        {expression if ":" in expression else f"{expression}:.*": template}
        for module in modules
        for expressions, template in module.FAMILIES.items()
        for expression in expressions.split()
    )
    return Families(keys, *rows)


def family_of(opcode: Opcode, shape: str) -> Family | None:
    is_vector = encoding.is_vector(opcode)
    name = encoding.operation(opcode) if is_vector else _MARKS.sub("", opcode.name)
    if is_vector and re.match("V?M(IN|AX)C", opcode.name):
        name = f"{name[:3]}c{name[3:]}"
    return next((_family(*found) for found in _families(is_vector).matches(f"{name}:{shape}")), None)


def _family(template: str, keys: dict[str, str]) -> Family:
    while _WORD.search(template):
        template = _WORD.sub(lambda word: WORDS[word[1] or word[3]][keys[word[2]]], template)
    template, _, unspoken = template.partition(" // ")
    template, has_own, flags = template.partition(" !")
    return Family(template, unspoken, flags.strip() if has_own else "it sets the flags", keys)
