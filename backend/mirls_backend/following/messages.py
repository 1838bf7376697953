"""Follows any edit in the tests of llc's parser, whose messages give a line and column and quote the line."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mirls_backend.following.result import Following
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import Movement, TextEdit, apply_edits
from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.harness.reader import Harness
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import LineIndex, Span

_POSITION = lazy_pattern(
    r"""(?x)
    (?: \[\[\#?\ *@LINE\ *(?P<distance>[-+]\ *\d{1,9})?\ *\]\] | (?P<line>\b\d{1,9}) | \}\} | \]\] )
    : (?: (?:\[\[\#)?(?P<column>[1-9]\d{0,8})(?:\]\])? | \{\{[^}]*+\}\} | \[\[[^\]]*+\]\] ) :"""
)
_NAME_IN_MESSAGE = lazy_pattern(r"%[\w-]+(?:\.\d+)?|(?<=block #)\d+|(?<=block with id #)\d+")
_REGISTER_IN_MESSAGE = lazy_pattern(r"virtual register ([\w-]+) in function '([^']*)'")
_ERROR_MESSAGES = lazy_pattern(r"2>|\|&|&>")


class Position(NamedTuple):
    directive: Directive
    match: re.Match[str]
    """In the directive's line."""
    line: int | None
    """Counted from 0. None if the pattern takes any."""

    @property
    def column(self) -> int | None:
        return int(self.match["column"]) - 1 if self.match["column"] else None


class Messages:
    """What a test expects llc to say of the file's own text."""

    def __init__(self, harness: Harness) -> None:
        self.text = harness.text
        is_read = any(_ERROR_MESSAGES.search(script.source.text) for script in harness.scripts)
        self.directives = harness.directives if is_read else []
        self.index = LineIndex(self.text if is_read else "")
        self.positions = [*self._positions()]
        self.quotes = self._quotes()
        """By a line's number, the directives that repeat it, as llc does under its message."""

    def _positions(self) -> Iterator[Position]:
        for directive in self.directives:
            for found in _POSITION.finditer(directive.line, directive.head.end):
                line = int(found["line"]) - 1 if found["line"] else None
                if "@LINE" in found[0]:
                    distance = int((found["distance"] or "0").replace(" ", ""))
                    line = self.index.position(directive.line_start)[0] + distance
                yield Position(directive, found, line)

    def _quotes(self) -> dict[int, list[Directive]]:
        if not (self.positions or any("error" in each.pattern for each in self.directives)):
            return {}
        by_words: dict[str, list[Directive]] = {}
        for directive in self.directives:
            by_words.setdefault(" ".join(directive.pattern.split()), []).append(directive)
        lines = enumerate(" ".join(line.split()) for line in self.text.split("\n"))
        return {number: by_words[words] for number, words in lines if words and words in by_words}


def follow_messages(messages: Messages, edits: Sequence[TextEdit], following: Following) -> None:
    """`edits` are to the code."""
    if not (messages.positions or messages.quotes):
        return
    text, count = messages.text, messages.text.count("\n")
    everything = [*edits, *following.edits]
    movement, new_text = Movement(everything), apply_edits(text, everything)
    index = LineIndex(new_text)
    for position in messages.positions:
        if position.line is None or not 0 <= position.line <= count:
            continue
        directive, found = position.directive, position.match
        faulty = messages.index.line_span(position.line)
        line, column = index.position(movement.of(min(faulty.start + (position.column or 0), faulty.end)))
        column += max(faulty.start + (position.column or 0) - faulty.end, 0)
        distance = line - index.position(movement.of(directive.line_start))[0]
        numbers = {"line": str(line + 1), "distance": f"{distance:+}", "column": str(column + 1)}
        for group, number in numbers.items():
            if found[group] and int(found[group].replace(" ", "")) != int(number):
                following.replace(Span(*found.span(group)).shifted(directive.line_start), number)
    for old_line, directives in messages.quotes.items() if messages.positions else ():
        line = index.position(movement.of(messages.index.line_span(old_line).start))[0]
        quoted = index.line_span(line).of(new_text)
        for directive in directives:
            if quoted.split() != directive.pattern.split():
                following.replace(directive.pattern_span, quoted.strip())


def follow_numbers(
    messages: Messages, placed: tuple[int, SourceMap], changes: dict[str, str], following: Following
) -> None:
    """The parser's messages spell names as the input does. `changes` are such as `%stack.3` to `%stack.0`."""
    base, source = placed
    for directive in messages.directives:
        named = _REGISTER_IN_MESSAGE.search(directive.line)
        if named and named[2] == source.function.name and f"%{named[1]}" in changes:
            new = changes[f"%{named[1]}"][1:]
            following.replace(Span(*named.span(1)).shifted(directive.line_start), new)
            if new.isdecimal() != named[1].isdecimal():
                following.doubt("llc reports the registers that have names apart from the others")
    first, last = (messages.index.position(base + offset)[0] for offset in (0, len(source.text)))
    for position in messages.positions:
        if position.line is not None and not first <= position.line <= last:
            continue
        line = position.directive.line
        for found in _NAME_IN_MESSAGE.finditer(line, position.match.end()):
            old = found[0] if found[0].startswith("%") else f"%bb.{found[0]}"
            if old in changes:
                new = changes[old] if old == found[0] else changes[old].removeprefix("%bb.")
                following.replace(Span(*found.span()).shifted(position.directive.line_start), new)
