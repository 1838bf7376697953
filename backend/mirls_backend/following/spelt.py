"""An instruction as a body's line or a FileCheck pattern spells it. A pattern may stop anywhere."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.source.file_check import HOLE
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_HEAD = lazy_pattern(
    rf"""(?x) (?:(?P<results>[^="]*?[$%\ue000][^="]*?)\s*+=\s*+)?
    (?>(?:[a-z][a-z-]*+\s++|{HOLE}\s*+)*) (?P<opcode>[a-z\d_]*+[A-Z]\w*+)(?![:.(-])"""
)
_MARK = lazy_pattern(r'"(?>(?:[^"\\]++|\\.)*)"?|/\*.*?\*/|[(<]|[)>]|,|(::|;|\{$)')
_REGISTER = lazy_pattern(
    rf"""(?x) (?>(?:[a-z][a-z-]*+\s++)*)
    (?P<register>%?{HOLE}|%(?!(?:bb|stack|fixed-stack|const|jump-table|subreg|ir|ir-block)\.)[\w-]++|\$\w++|_$)
    (?:\.\w++)?(?::\w++)?(?:\((?!tied)(?P<type>[^()]*+)\))?"""
)
_AFTER_THE_EXPLICIT = (
    "implicit",
    "debug-",
    "pcsections",
    "heap-alloc",
    "pre-instr",
    "post-instr",
    "cfi-type",
    "mmra",
    "deactivation-symbol",
)


class Part(NamedTuple):
    """An operand, or the opcode."""

    span: Span
    text: str
    register: str = ""
    """Without its flags, class and type."""
    register_start: int = 0
    type: str = ""

    @property
    def register_span(self) -> Span:
        return Span(self.register_start, self.register_start + len(self.register))

    @property
    def is_explicit(self) -> bool:
        return not self.text.startswith(_AFTER_THE_EXPLICIT)

    @property
    def is_virtual(self) -> bool:
        """A hole may be anything, and is taken for one."""
        return self.register[:1] in ("%", "\ue000")


class Spelt(NamedTuple):
    results: tuple[Part, ...]
    opcode: Part
    operands: tuple[Part, ...]
    is_whole: bool
    """Its memory operands or a brace follow, so it has no further operands."""

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.results, *self.operands)

    @property
    def explicit(self) -> list[Part]:
        """Of the operands after the opcode."""
        return [part for part in self.operands if part.is_explicit]


def spelt(text: str, start: int = 0) -> Spelt | None:
    """`text` is a line from its first word, or `Check.masked`, and `start` is its offset."""
    head = _HEAD.match(text)
    if head is None:
        return None
    results = tuple(parts_of(text, Span(*head.span("results")), start)) if head["results"] else ()
    opcode = Part(Span(*head.span("opcode")).shifted(start), head["opcode"])
    end = next((mark.start() for mark in _MARK.finditer(text, head.end()) if mark[1]), len(text))
    operands = tuple(parts_of(text, Span(head.end(), end), start))
    return Spelt(results, opcode, operands, text[end : end + 1] in (":", "{"))


def parts_of(text: str, within: Span, offset: int) -> Iterator[Part]:
    depth, ends = 0, []
    for mark in _MARK.finditer(text, *within):
        depth += (mark[0] in "(<") - (mark[0] in ")>")
        if mark[0] == "," and depth <= 0:
            ends.append(mark.start())
    start = within.start
    for end in (*ends, within.end):
        if written := text[start:end].strip():
            start = text.index(written, start)
            span = Span(start, start + len(written)).shifted(offset)
            if found := _REGISTER.match(written):
                register = "$noreg" if found["register"] == "_" else found["register"]
                yield Part(span, written, register, span.start + found.start("register"), found["type"] or "")
            else:
                yield Part(span, written)
        start = end + 1


def plain(part: Part) -> str:
    """What two spellings of one operand have in common."""
    return part.register or re.sub(r"/\*.*?\*/|\s+|(?<=\d)\.[a-zA-Z_][\w.$-]*", "", part.text)
