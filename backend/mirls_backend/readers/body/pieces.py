"""Reads each distinct piece of a line once for a target."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from mirls_backend.model import Target
from mirls_backend.model.findings import Report
from mirls_backend.readers.body.plain import NO_REPORT, NeedsWholeLine
from mirls_grammar.body import Node, Piece, parse_piece, split_at_numbers

MEMO_SIZE = 20_000
MOST_DIGITS = 9
"""A longer number may be too large for its place."""

Value = TypeVar("Value")


class PieceMemo(dict[str, Value], Generic[Value]):
    """By text. A piece that is an earlier one with another number is made by that one's `renamed`."""

    def __init__(self, kind: Piece, read: Callable[[Node, Target, Report], Value], target: Target) -> None:
        self._kind: Piece = kind
        self._read = read
        self._target = target
        self._numbered: dict[tuple[str, str, str], tuple[str, Any]] = {}
        """By the text around a number: the name in the first such piece, and that piece."""
        self._by_number: dict[tuple[str, str], dict[str, Value]] = {}

    def by_number(self, before: str, after: str) -> dict[str, Value]:
        """A place to keep the pieces that have this text around their number, which is a cheaper key."""
        return self._by_number.setdefault((before, after), {})

    def __missing__(self, text: str) -> Value:
        if len(self) >= MEMO_SIZE:
            self.clear()
            self._numbered.clear()
            self._by_number.clear()
        parts = split_at_numbers(text) if "%" in text else ()
        if len(parts) == 4 and len(parts[2]) <= MOST_DIGITS:
            before, sigil, digits, after = parts
            first = self._numbered.get((before, sigil, after))
            value: Value = (first and first[1].renamed(first[0], sigil + digits)) or self.parsed(text)
            if first is None and hasattr(value, "renamed"):
                self._numbered[before, sigil, after] = sigil + digits, value
        else:
            value = self.parsed(text)
        self[text] = value
        return value

    def parsed(self, text: str) -> Value:
        node = parse_piece(self._kind, text, has_spans=False)
        if node is None:
            raise NeedsWholeLine
        return self._read(node, self._target, NO_REPORT)
