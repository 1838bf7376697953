"""A document's text, and LSP's positions in it."""

import re
from bisect import bisect_right
from itertools import accumulate

from lsprotocol import types

from mirls_grammar.text import Span

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_PAGE = 256


class Text:
    """Lines end at `\\n`, `\\r\\n` or `\\r`, as in LSP. Offsets count code points."""

    def __init__(self, string: str, lines: list[str], lengths: list[int], encoding: str) -> None:
        self.string = string
        self._lines = lines
        """With their ends. The last has none, and may be empty."""
        self._lengths = lengths
        self._encoding = encoding
        self._codec, self._unit = _CODECS[encoding]
        # An edit moves every later line, so starts are worked out only for the pages that are asked about.
        self._page_starts = [
            0,
            *accumulate(sum(lengths[i : i + _PAGE]) for i in range(0, len(lengths) - _PAGE, _PAGE)),
        ]
        self._pages: dict[int, list[int]] = {}

    @classmethod
    def of(cls, text: str, encoding: str) -> "Text":
        lines = _ended(_LINE.findall(text))
        return cls(text, lines, list(map(len, lines)), encoding)

    def _starts_on(self, page: int) -> list[int]:
        if page not in self._pages:
            lengths = self._lengths[page * _PAGE : (page + 1) * _PAGE]
            self._pages[page] = list(accumulate(lengths[:-1], initial=self._page_starts[page]))
        return self._pages[page]

    def _start_of(self, line: int) -> int:
        return self._starts_on(line // _PAGE)[line % _PAGE]

    def changed(self, change: types.TextDocumentContentChangeEvent) -> "Text":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return Text.of(change.text, self._encoding)
        (first, start), (last, end) = sorted(map(self._place, (change.range.start, change.range.end)))
        string = (
            self.string[: self._start_of(first) + start]
            + change.text
            + self.string[self._start_of(last) + end :]
        )
        lines, lengths = self._lines.copy(), self._lengths.copy()
        # The line before is split again too, in case a `\r` and a `\n` have met.
        before = max(first - 1, 0)
        middle = _LINE.findall(
            "".join(lines[before:first]) + lines[first][:start] + change.text + lines[last][end:]
        )
        if last == len(lines) - 1:
            middle = _ended(middle)
        lines[before : last + 1], lengths[before : last + 1] = middle, map(len, middle)
        return Text(string, lines, lengths, self._encoding)

    def _place(self, position: types.Position) -> tuple[int, int]:
        """The line, and the column in code points. A position past an end means that end."""
        if position.line >= len(self._lines):
            return len(self._lines) - 1, len(self._lines[-1])
        line = self._lines[position.line].rstrip("\r\n")
        if line.isascii():
            return position.line, min(position.character, len(line))
        column = bisect_right(list(accumulate(map(self.width, line))), position.character)
        return position.line, column

    def width(self, text: str) -> int:
        """In the units that the client counts."""
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def offset(self, position: types.Position) -> int:
        line, column = self._place(position)
        return self._start_of(line) + column

    def span(self, place: types.Range) -> Span:
        return Span(*sorted((self.offset(place.start), self.offset(place.end))))

    def line_and_character(self, offset: int) -> tuple[int, int]:
        page = bisect_right(self._page_starts, offset) - 1
        line = page * _PAGE + bisect_right(self._starts_on(page), offset) - 1
        return line, self.width(self._lines[line][: offset - self._start_of(line)])

    def position(self, offset: int) -> types.Position:
        return types.Position(*self.line_and_character(offset))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))


def _ended(lines: list[str]) -> list[str]:
    if not lines or lines[-1].endswith(("\n", "\r")):
        lines.append("")
    return lines
