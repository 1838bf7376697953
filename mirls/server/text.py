"""A document's text, and LSP's positions in it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from lsprotocol import types

from mirls_grammar.text import Span

_LINE_END = re.compile(r"\r\n?|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_PAGE = 16_000


class _Page:
    """Some whole lines. An edit keeps the pages that it does not touch. All but the last end with `\\n`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line_ends = text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)

    @cached_property
    def starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.text))]

    def line(self, number: int) -> str:
        """Without its end."""
        end = self.starts[number + 1] if number < self.line_ends else len(self.text)
        return self.text[self.starts[number] : end].rstrip("\r\n")


def _pages_of(text: str) -> list[_Page]:
    pages, start = [], 0
    while 0 < (end := text.find("\n", start + _PAGE) + 1) < len(text):
        pages.append(_Page(text[start:end]))
        start = end
    return [*pages, _Page(text[start:])]


class Text:
    """Lines end at `\\n`, `\\r\\n` or `\\r`, as in LSP. Offsets count code points."""

    def __init__(self, pages: list[_Page], encoding: str) -> None:
        self._pages = pages
        self._encoding = encoding
        self._codec, self._unit = _CODECS[encoding]
        self._offsets = [0, *accumulate([len(page.text) for page in pages[:-1]])]
        self._first_lines = [0, *accumulate([page.line_ends for page in pages[:-1]])]

    @classmethod
    def of(cls, text: str, encoding: str) -> "Text":
        return cls(_pages_of(text), encoding)

    @cached_property
    def string(self) -> str:
        """Joined on demand, since several edits may come before anything reads it."""
        return "".join([page.text for page in self._pages])

    def changed(self, change: types.TextDocumentContentChangeEvent) -> "Text":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return Text.of(change.text, self._encoding)
        (first, start), (last, end) = sorted(map(self._place, (change.range.start, change.range.end)))
        pages = self._pages
        middle = _pages_of(pages[first].text[:start] + change.text + pages[last].text[end:])
        return Text([*pages[:first], *middle, *pages[last + 1 :]], self._encoding)

    def _place(self, position: types.Position) -> tuple[int, int]:
        """The page, and the offset in it. A position past an end means that end."""
        index = bisect_right(self._first_lines, position.line) - 1
        page, number = self._pages[index], position.line - self._first_lines[index]
        if number > page.line_ends:
            return index, len(page.text)
        line = page.line(number)
        if line.isascii():
            column = min(position.character, len(line))
        else:
            column = bisect_right(list(accumulate(map(self.width, line))), position.character)
        return index, page.starts[number] + column

    def width(self, text: str) -> int:
        """In the units that the client counts."""
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def offset(self, position: types.Position) -> int:
        index, within = self._place(position)
        return self._offsets[index] + within

    def span(self, place: types.Range) -> Span:
        return Span(*sorted((self.offset(place.start), self.offset(place.end))))

    def line_and_character(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._offsets, offset) - 1
        page, within = self._pages[index], offset - self._offsets[index]
        number = bisect_right(page.starts, within) - 1
        return self._first_lines[index] + number, self.width(page.text[page.starts[number] : within])

    def position(self, offset: int) -> types.Position:
        return types.Position(*self.line_and_character(offset))

    def plain_position(self, offset: int) -> dict[str, int]:
        """For results that are too long for LSP's classes."""
        line, character = self.line_and_character(offset)
        return {"line": line, "character": character}

    def plain_range(self, span: Span) -> dict[str, dict[str, int]]:
        return {"start": self.plain_position(span.start), "end": self.plain_position(span.end)}

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))
