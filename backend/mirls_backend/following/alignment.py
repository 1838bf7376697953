"""Pairs the FileCheck lines of a function with the instructions that they spell, variables and all.

A variable stands for a register of the input if the line that defines it spells that register's instruction.
So lines are paired in order, and each pair tells more of what the next ones mean.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from mirls_backend.following.spelt import Part, Spelt, plain, spelt
from mirls_backend.source.file_check import Check, TestedFile, checks_about
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions.checks import may_spell_registers
from mirls_backend.source.mentions.printed import printed_names
from mirls_backend.source.words import body_lines

_MOST_COMPARED = 32
"""A line that more instructions may fit says nothing of any."""


class Line(NamedTuple):
    check: Check
    instruction: Spelt
    values: dict[Part, int]
    """For each of its holes that may be a register, the offset of the hole that decides what it matches."""
    twins: list[Spelt]
    """The instructions of the input that it may be, unchanged. Their spans are in the file."""
    is_exact: bool
    """Every register that it reads is known to be theirs."""


class Alignment:
    """Of the lines that one FileCheck command reads."""

    def __init__(self, body: "Body", checks: Iterable[Check]) -> None:
        self._body = body
        self.meanings: dict[int, set[str]] = defaultdict(set)
        """By a hole's offset, the registers of the input that it may stand for."""
        self.lines: list[Line] = []
        self._definitions: dict[str, int] = {}
        for check in checks:
            self._read(check)

    def _read(self, check: Check) -> None:
        if instruction := spelt(check.masked, check.start):
            self._pair(check, instruction)
        for offset, hole in check.holes.items():
            if hole.kind == "definition" and hole.variables:
                self._definitions[hole.variables[0].name] = offset

    def _pair(self, check: Check, instruction: Spelt) -> None:
        values = {}
        for part in instruction.parts:
            if hole := check.holes.get(part.register_start + part.register.startswith("%")):
                name = hole.variables[0].name if hole.kind == "use" and hole.variables else ""
                values[part] = self._definitions.get(name, hole.span.start)
        known = {part: self._registers_meant(part, values.get(part)) for part in instruction.parts}
        twins = [each for each in self._body.like(instruction, known) if self._fits(instruction, each, known)]
        is_exact = all(
            known[part] or _is_open(check, part) for part in instruction.operands if part.is_virtual
        )
        self.lines.append(Line(check, instruction, values, twins, is_exact))
        if check.kind != "NOT" and (is_exact or not any(part.is_virtual for part in instruction.results)):
            for own, other in (pair for twin in twins for pair in pairs(instruction, twin)):
                if own in values and other.is_virtual:
                    self.meanings[values[own]].add(other.register)

    def _registers_meant(self, part: Part, value: int | None) -> frozenset[str]:
        if value is not None:
            return frozenset(self.meanings.get(value, ()))
        return frozenset([self._body.by_printed_name.get(part.register, "%")] if part.is_virtual else ())

    def _fits(self, pattern: Spelt, instruction: Spelt, known: dict[Part, frozenset[str]]) -> bool:
        if pattern.results and len(pattern.results) != len(instruction.results):
            return False
        if len(pattern.explicit) > len(instruction.explicit):
            return False
        for own, other in pairs(pattern, instruction):
            if not own.is_explicit or ("\ue000" in own.text and not own.is_virtual):
                break
            if own.is_virtual and other.is_virtual:
                types = {own.type, self._body.types.get(other.register, "")} - {""}
                if (known[own] and other.register not in known[own]) or len(types) > 1:
                    return False
            elif own.register.startswith("\ue000") and not (known[own] or own in pattern.results):
                continue
            elif plain(own) != self._body.as_printed(other):
                return False
        return True


def _is_open(check: Check, part: Part) -> bool:
    """It matches any register, and so contradicts none."""
    hole = check.holes.get(part.register_start + part.register.startswith("%"))
    return hole is not None and hole.kind != "use"


def pairs(pattern: Spelt, instruction: Spelt) -> Iterator[tuple[Part, Part]]:
    yield from zip(pattern.results, instruction.results, strict=False)
    yield from zip(pattern.operands, instruction.operands, strict=False)


class Body:
    """A function's instructions as they are written, those with errors too."""

    def __init__(self, base: int, source: SourceMap) -> None:
        self._printed = {
            str(symbol): symbol._replace(name=new) for symbol, new in printed_names(source).items()
        }
        self.by_printed_name = {str(new): old for old, new in self._printed.items()}
        self.types = {name: str(each.type) for name, each in source.function.virtuals.items() if each.type}
        self.instructions = [*filter(None, (spelt(line, base + start) for start, line in body_lines(source)))]
        self._index: dict[tuple[str, str], list[Spelt]] = defaultdict(list)
        for each in self.instructions:
            for key in {
                "",
                *(self.as_printed(part) if not part.is_virtual else part.register for part in each.parts),
            }:
                self._index[each.opcode.text, key].append(each)

    def as_printed(self, part: Part) -> str:
        text = plain(part)
        return str(self._printed.get(text, text))

    def like(self, pattern: Spelt, known: dict[Part, frozenset[str]]) -> list[Spelt]:
        """The fewest that have its opcode and one of its operands."""
        explicit = [part for part in pattern.parts if part.is_explicit]
        keys = [("",), *filter(None, known.values())]
        keys += ((plain(part),) for part in explicit if not part.is_virtual and "\ue000" not in part.text)
        groups = ([self._index.get((pattern.opcode.text, each), []) for each in key] for key in keys)
        fewest = min(groups, key=lambda lists: sum(map(len, lists)))
        return [*dict.fromkeys(chain(*fewest))] if sum(map(len, fewest)) <= _MOST_COMPARED else []


def alignments(file: TestedFile, base: int, body: Body) -> list[Alignment]:
    """One for each sequence of the lines that may be about the function at `base`."""
    sequences = defaultdict(list)
    for check in filter(may_spell_registers, checks_about(file, base)):
        for command in check.commands:
            sequences[command].append(check)
    return [Alignment(body, checks) for checks in dict.fromkeys(map(tuple, sequences.values()))]
