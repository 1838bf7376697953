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


class NumberedPieces(dict[str, Value], Generic[Value]):
    """Those that differ only in a number, by its digits. Most are made by the first one's `renamed`."""

    def __init__(self, parsed: Callable[[str], Value], before: str, sigil: str, after: str) -> None:
        self._parsed = parsed
        self._before = before
        self._sigil = sigil
        self._after = after
        self._first: Any = None
        self._first_name = ""

    def __missing__(self, digits: str) -> Value:
        name, first, is_short = self._sigil + digits, self._first, len(digits) <= MOST_DIGITS
        value: Value | None = first.renamed(self._first_name, name) if first and is_short else None
        if value is None:
            value = self._parsed(self._before + name + self._after)
            if first is None and is_short and hasattr(value, "renamed"):
                self._first, self._first_name = value, name
        self[digits] = value
        return value


class PieceMemo(dict[str, Value], Generic[Value]):
    """By text."""

    def __init__(self, kind: Piece, read: Callable[[Node, Target, Report], Value], target: Target) -> None:
        self._kind: Piece = kind
        self._read = read
        self._target = target
        self._numbered: dict[tuple[str, str, str], NumberedPieces[Value]] = {}

    def numbered(self, before: str, sigil: str, after: str) -> NumberedPieces[Value]:
        pieces = self._numbered.get((before, sigil, after))
        if pieces is None:
            pieces = self._numbered[before, sigil, after] = NumberedPieces(self.parsed, before, sigil, after)
        return pieces

    def forget(self) -> None:
        self.clear()
        self._numbered.clear()

    def __missing__(self, text: str) -> Value:
        if len(self) >= MEMO_SIZE:
            self.forget()
        parts = split_at_numbers(text) if "%" in text else ()
        if len(parts) == 4:
            before, sigil, digits, after = parts
            value = self.numbered(before, sigil, after)[digits]
        else:
            value = self.parsed(text)
        self[text] = value
        return value

    def parsed(self, text: str) -> Value:
        node = parse_piece(self._kind, text, has_spans=False)
        if node is None:
            raise NeedsWholeLine
        return self._read(node, self._target, NO_REPORT)
