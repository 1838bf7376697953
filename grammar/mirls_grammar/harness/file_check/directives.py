"""The lines that FileCheck takes for directives."""

from functools import lru_cache
from typing import Literal

from mirls_grammar.harness.file_check.patterns import Piece, pieces_of
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

SUFFIXES = ("NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL", "COUNT")
_WORD = lazy_pattern(r"[-a-zA-Z0-9_]+")
_MODIFIERS = r"(\{\s*+LITERAL\s*+(?>(?:,\s*+LITERAL\s*+)*)\})?:"
_ENDING = lazy_pattern(rf"(?:([-_])(?:(NEXT|SAME|EMPTY|NOT|DAG|LABEL)|COUNT-([0-9]++)))?{_MODIFIERS}")
_BAD_COUNT = lazy_pattern(r"[-_]COUNT-(?![0-9]++\{)[^\s:]*+:?")
_BAD_NOT = lazy_pattern(r"[-_](?:NOT-(?:DAG|NEXT|SAME|EMPTY)|(?:DAG|NEXT|SAME|EMPTY)-NOT):")
_SUFFIX = lazy_pattern(r"-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-[0-9]+)$")
_MOST_COUNTED = 2**31 - 1

Fault = Literal["", "underscore", "count", "not"]
"""Why FileCheck refuses a directive: `CHECK_NEXT:`, `CHECK-COUNT-0:`, or `CHECK-DAG-NOT:`."""


class Head(NamedTuple):
    """Such as `CHECK-NEXT{LITERAL}:`."""

    column: int
    end: int
    """The column after its colon."""
    prefix: str
    kind: str
    """One of `SUFFIXES`, or empty."""
    times: int = 1
    """The number after `COUNT`."""
    is_literal: bool = False
    fault: Fault = ""

    def __str__(self) -> str:
        suffix = f"-COUNT-{self.times}" if self.kind == "COUNT" else self.kind and f"-{self.kind}"
        return f"{self.prefix}{suffix}{'{LITERAL}' * self.is_literal}:"


class Directive(NamedTuple):
    line_start: int
    line: str
    """Without its line end."""
    head: Head

    @property
    def prefix(self) -> str:
        return self.head.prefix

    @property
    def kind(self) -> str:
        return self.head.kind

    @property
    def pattern(self) -> str:
        return self.line[self.head.end :].strip(" \t")

    @property
    def pattern_span(self) -> Span:
        rest = self.line[self.head.end :].lstrip(" \t")
        start = self.line_start + len(self.line) - len(rest)
        return Span(start, start + len(rest.rstrip(" \t")))

    @property
    def head_span(self) -> Span:
        return Span(self.line_start + self.head.column, self.line_start + self.head.end)

    @property
    def span(self) -> Span:
        return Span(self.line_start + self.head.column, self.line_start + len(self.line.rstrip(" \t")))

    @property
    def pieces(self) -> list[Piece]:
        """With spans in the file."""
        if self.head.is_literal:
            return [Piece("text", self.pattern_span, self.pattern)]
        return pieces_of(self.pattern, self.pattern_span.start)


@lru_cache(4096)
def read_head(line: str, prefixes: tuple[str, ...], comment_prefixes: tuple[str, ...] = ()) -> Head | None:
    """It may be a comment's."""
    known = (*prefixes, *comment_prefixes)
    for word in _WORD.finditer(line):
        if not word[0].startswith(known):
            continue
        # FileCheck tries only the longest prefix that a word starts with.
        prefix = max((each for each in known if word[0].startswith(each)), key=len)
        start, after = word.start(), word.start() + len(prefix)
        if prefix in comment_prefixes:
            if line.startswith(":", after):
                return Head(start, after + 1, prefix, "")
        elif prefix and (head := _head_at(line, start, prefix)):
            return head
    return None


def prefix_of(head: str) -> str:
    """Of a word such as `CHECK-NEXT:`, whether or not a command enables it."""
    return _SUFFIX.sub("", head.removesuffix(":"))


def _head_at(line: str, start: int, prefix: str) -> Head | None:
    after = start + len(prefix)
    if ending := _ENDING.match(line, after):
        joint, suffix, digits, modifiers = ending.groups()
        count = int(digits.lstrip("0")[:11] or 0) if digits else 1
        fault: Fault = "underscore" if joint == "_" else "" if 0 < count <= _MOST_COUNTED else "count"
        return Head(
            start, ending.end(), prefix, "COUNT" if digits else suffix or "", count, bool(modifiers), fault
        )
    if ending := _BAD_COUNT.match(line, after):
        return Head(start, ending.end(), prefix, "COUNT", fault="count")
    if ending := _BAD_NOT.match(line, after):
        return Head(start, ending.end(), prefix, "NOT", fault="not")
    return None
