"""MIR that is being written from a listing, and which part of the one each part of the other is."""

from bisect import bisect_right
from functools import cached_property

from mirls_grammar.listing.lines import Line
from mirls_grammar.text import Span

_Pair = tuple[int, int, int, int]
"""A start and an end in one text, then in the other."""


class MappedText:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._pairs: list[_Pair] = []

    def add(self, text: str, start: int = -1, end: int = -1) -> None:
        """Without a place in the listing, the text is made up."""
        if text and start >= 0:
            self._pairs.append((self._length, self._length + len(text), start, end))
        self._pieces.append(text)
        self._length += len(text)

    def add_line(self, indent: str, text: str, source: Line | None = None) -> None:
        self.add(indent)
        self.add(text, *((source.start, source.start + len(source.text)) if source else ()))
        self.add("\n")

    def extend(self, other: "MappedText") -> None:
        shift = self._length
        self._pairs += [(start + shift, end + shift, *rest) for start, end, *rest in other._pairs]  # type: ignore[misc]
        self.add(other.text)

    @property
    def text(self) -> str:
        self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    def to_listing(self, span: Span) -> Span | None:
        """None for what is made up."""
        return _across(self._pairs, span)

    def to_mir(self, span: Span) -> Span | None:
        """None for what MIR has no place for, such as a slot index."""
        return _across(self._reversed, span)

    @cached_property
    def _reversed(self) -> list[_Pair]:
        return sorted((start, end, own_start, own_end) for own_start, own_end, start, end in self._pairs)


def _across(pairs: list[_Pair], span: Span) -> Span | None:
    first = bisect_right(pairs, span.start, key=lambda pair: pair[0]) - 1
    if first < 0 or pairs[first][1] < span.start + (span.end > span.start):
        first += 1
    last = bisect_right(pairs, max(span.end - 1, span.start), key=lambda pair: pair[0]) - 1
    if last < first:
        return None
    start, end, other_start, other_end = pairs[first]
    low = other_start + max(span.start - start, 0) * (end - start == other_end - other_start)
    start, end, other_start, other_end = pairs[last]
    high = other_end - max(end - span.end, 0) * (end - start == other_end - other_start)
    return Span(low, max(low, high))
