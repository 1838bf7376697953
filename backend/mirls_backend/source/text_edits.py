"""Edits to any text."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span


class TextEdit(NamedTuple):
    span: Span
    text: str
    """With `\\n` for line ends; the engine gives them the file's own."""


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Insertions at one place keep their order."""
    parts: list[str] = []
    done = 0
    for span, replacement in sorted(edits, key=lambda edit: edit.span):
        parts += text[done : span.start], replacement
        done = span.end
    return "".join(parts) + text[done:]


class Movement:
    """Where edits take the text that they leave alone."""

    def __init__(self, edits: Iterable[TextEdit]) -> None:
        ordered = sorted(edits, key=lambda edit: edit.span)
        self._spans = [span for span, _ in ordered]
        self._growth = [0, *accumulate(len(new) - (span.end - span.start) for span, new in ordered)]

    def of(self, offset: int) -> int:
        """It follows what is inserted there. An offset in replaced text goes to the start of the new text."""
        done = bisect_right(self._spans, offset, key=lambda span: span.end)
        if done < len(self._spans):
            offset = min(offset, self._spans[done].start)
        return offset + self._growth[done]
