"""A document's text, and LSP's positions in it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from lsprotocol import types

from mirls_grammar.text import Span

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Text:
    """Lines end at `\\n`, `\\r\\n` or `\\r`, as in LSP. Offsets count code points."""

    def __init__(self, lines: list[str], encoding: str) -> None:
        self._lines = lines
        """With their ends. The last has none, and may be empty."""
        self._encoding = encoding
        self._codec, self._unit = _CODECS[encoding]

    @classmethod
    def of(cls, text: str, encoding: str) -> "Text":
        return cls(_ended(_LINE.findall(text)), encoding)

    @cached_property
    def string(self) -> str:
        return "".join(self._lines)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(map(len, self._lines), initial=0))

    def changed(self, change: types.TextDocumentContentChangeEvent) -> "Text":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return Text.of(change.text, self._encoding)
        (first, start), (last, end) = sorted(map(self._place, (change.range.start, change.range.end)))
        lines = self._lines
        # The line before is split again too, in case a `\r` and a `\n` have met.
        before = max(first - 1, 0)
        middle = "".join(lines[before:first]) + lines[first][:start] + change.text + lines[last][end:]
        return Text(_ended(lines[:before] + _LINE.findall(middle) + lines[last + 1 :]), self._encoding)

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
        return self._starts[line] + column

    def span(self, place: types.Range) -> Span:
        return Span(*sorted((self.offset(place.start), self.offset(place.end))))

    def line_and_character(self, offset: int) -> tuple[int, int]:
        line = min(bisect_right(self._starts, offset), len(self._lines)) - 1
        return line, self.width(self._lines[line][: offset - self._starts[line]])

    def position(self, offset: int) -> types.Position:
        return types.Position(*self.line_and_character(offset))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))


def _ended(lines: list[str]) -> list[str]:
    if not lines or lines[-1].endswith(("\n", "\r")):
        lines.append("")
    return lines
