"""The form in which everything is compared."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from mirls_backend.compare.changes import Line, Subject
from mirls_grammar.text import LineIndex, Span


class Meaning(NamedTuple):
    """Two rows say the same if their shapes are equal and their names correspond."""

    shape: str
    """What it says, with only the kind of each name."""
    names: tuple[str, ...] = ()
    defined: int = 0
    """How many of the first names it defines."""
    facts: tuple[tuple[str, str], ...] = ()
    """Names, each with a class or type. Those hold for the name, whichever row states them."""


class Row(NamedTuple):
    meaning: Meaning
    span: Span
    subject: Subject
    place: str = ""
    key: str = ""
    """Rows with one key are versions of the same thing, such as a block's `successors`."""
    is_implied: bool = False
    """Leaving it out would change nothing."""
    function: str = ""
    """Where one listing is about several."""
    text: str = ""
    """To show in place of the lines of its span."""


class Page:
    """A stretch of a file, which the spans of rows are in."""

    def __init__(self, text: str, first_line: int = 0) -> None:
        self.text = text
        self._first_line = first_line

    @cached_property
    def _index(self) -> LineIndex:
        return LineIndex(self.text)

    def lines_of(self, rows: Iterable[Row]) -> tuple[Line, ...]:
        lines: dict[Line, None] = {}
        for row in rows:
            start, end = row.span
            first, last = self._index.position(start)[0], self._index.position(max(start, end - 1))[0]
            for line in range(first, last + 1):
                text = row.text or self._index.line_span(line).of(self.text).rstrip()
                lines[Line(self._first_line + line + 1, text)] = None
        return tuple(lines)


class Listing(NamedTuple):
    page: Page
    ordered: Sequence[Row]
    unordered: Sequence[Row] = ()
    """Their order says nothing."""


NOTHING = Listing(Page(""), ())
