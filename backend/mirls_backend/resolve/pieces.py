"""Reads each distinct piece of a line once for a target."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from mirls_backend.diagnostics import Report
from mirls_backend.targets import Target
from mirls_grammar.body import Node, Piece, parse_piece, split_at_numbers

MEMO_SIZE = 20_000
_MOST_DIGITS = 9
"""A longer number may be too large for its place."""

Value = TypeVar("Value")


class NotPlainError(Exception):
    """A piece does not parse, or has something to report. The whole line's tree knows the right place."""


class _NoReport(Report):
    """Gives a piece up at its first finding, before any time goes into suggestions."""

    def append(self, *_: object, **__: object) -> None:
        raise NotPlainError

    extend = add_unknown_name = append


_NO_REPORT = _NoReport()


class PieceMemo(dict[str, Value], Generic[Value]):
    """By text. A piece that is an earlier one with another number is made by that one's `renamed`."""

    def __init__(self, kind: Piece, read: Callable[[Node, Target, Report], Value], target: Target) -> None:
        self._kind: Piece = kind
        self._read = read
        self._target = target
        self._numbered: dict[tuple[str, str, str], tuple[str, Any]] = {}
        """By the text around a number: the name in the first such piece, and that piece."""

    def __missing__(self, text: str) -> Value:
        if len(self) >= MEMO_SIZE:
            self.clear()
            self._numbered.clear()
        parts = split_at_numbers(text) if "%" in text else ()
        if len(parts) == 4 and len(parts[2]) <= _MOST_DIGITS:
            before, sigil, digits, after = parts
            first = self._numbered.get((before, sigil, after))
            value: Value = (first and first[1].renamed(first[0], sigil + digits)) or self._parse(text)
            if first is None and hasattr(value, "renamed"):
                self._numbered[before, sigil, after] = sigil + digits, value
        else:
            value = self._parse(text)
        self[text] = value
        return value

    def _parse(self, text: str) -> Value:
        node = parse_piece(self._kind, text, has_spans=False)
        if node is None:
            raise NotPlainError
        return self._read(node, self._target, _NO_REPORT)
