"""One pattern that FileCheck looks for."""

import re
from collections.abc import Iterator
from enum import Flag, auto
from functools import cached_property

from mirls_grammar.harness.file_check.commands import FileCheckCommand
from mirls_grammar.harness.file_check.patterns import Piece, pieces_of
from mirls_grammar.harness.reader import Harness
from mirls_grammar.text import Span

HOLE = "\ue000\ue001*+"
"""Finds a variable or a regular expression in `Check.masked`."""
_STOPS_EARLY = ("run-pass", "passes", "p", "stop-before", "stop-after")


class Output(Flag):
    """What FileCheck may be reading."""

    MIR = auto()
    ASSEMBLY = auto()
    OBJECT = auto()
    """What a tool such as llvm-objdump says of the object file. It counts as assembly too."""
    MESSAGES = auto()
    """Standard error, with its listings."""
    DWARF = auto()


class Check:
    """A directive, or the value of a flag such as `--implicit-check-not`."""

    def __init__(
        self, kind: str, start: int, pattern: str, head: Span | None, is_literal: bool = False
    ) -> None:
        self.kind = kind
        """Such as `NEXT`; empty for a plain one."""
        self.start = start
        self.pattern = pattern
        self.head = head
        """Such as `CHECK-NEXT:`. None in a `RUN:` line."""
        self.is_literal = is_literal
        self.reads = Output(0)
        self.commands: list[int] = []
        """It is in the sequence of each of these. Commands with the same prefixes have one number."""
        self.subject: int | None = None
        """The offset of the function that it is about, if that can be told."""
        self.heading: Span | None = None
        """Where it spells that function's name, or a part of it, to find the function's start."""

    @cached_property
    def holes(self) -> dict[int, Piece]:
        """Its variables and regular expressions, by their offsets in the file."""
        pieces = () if self.is_literal else pieces_of(self.pattern, self.start)
        return {piece.span.start: piece for piece in pieces if piece.kind != "text"}

    @cached_property
    def masked(self) -> str:
        """The pattern with its holes blanked out, so that a search sees only what is spelt."""
        parts: list[str] = []
        done = 0
        for span in (hole.span.shifted(-self.start) for hole in self.holes.values()):
            parts += self.pattern[done : span.start], "\ue000".ljust(span.end - span.start, "\ue001")
            done = span.end
        return "".join(parts) + self.pattern[done:]

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.pattern))

    def find(self, regex: str, group: int | str = 0) -> Iterator[tuple[Span, str]]:
        """Each match in `masked`, with its span in the file."""
        for found in re.finditer(regex, self.masked):
            if found[group]:
                yield Span(*found.span(group)).shifted(self.start), found[group]

    def written(self, span: Span) -> str:
        return span.shifted(-self.start).of(self.pattern)


def output_read_by(harness: Harness, check: FileCheckCommand) -> Output:
    """Other tools are taken to pass on what they read, as `grep` does."""
    command = check.source
    while command and command not in harness.llc_commands:
        if "dwarfdump" in command.program.text:
            return Output.DWARF
        if re.search(r"objdump|readobj|readelf|llvm-(?:nm|mc)", command.program.text):
            return Output.ASSEMBLY | Output.OBJECT
        command = command.piped_from
    if command is None:
        return ~Output.DWARF
    options = harness.llc_commands[command].options()
    output = Output.MIR if any(flag in options for flag in _STOPS_EARLY) else Output.ASSEMBLY
    if command.expects_failure:
        output &= ~Output.ASSEMBLY
    keeps_errors = any(operator.text.startswith(("2>", "&>", ">&")) for operator, _ in command.redirections)
    return output | Output.MESSAGES if command.pipes_errors or keeps_errors else output
