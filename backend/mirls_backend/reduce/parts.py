"""What a step offers to remove."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.text import Span

Part = TypeVar("Part")


@dataclass(frozen=True)
class Parts(Generic[Part]):
    items: Sequence[Part]
    without: Callable[[Sequence[Part]], str]
    """The file's text without these, which are in the order of `items`."""
    is_mended: bool = False
    """Whether errors that the removal causes are repaired."""
    is_screened: bool = False
    """Whether many cannot go without an error, so that it pays to sort those out first."""


def deletions(text: str, spans: Sequence[Span], *, is_screened: bool = False) -> Parts[Span]:
    return Parts(spans, lambda gone: without_spans(text, gone), is_screened=is_screened)


def without_spans(text: str, spans: Iterable[Span]) -> str:
    return apply_edits(text, [TextEdit(span, "") for span in spans])


def whole_lines(text: str, start: int, end: int) -> Span:
    last = text.find("\n", max(start, end - 1))
    return Span(text.rfind("\n", 0, start) + 1, len(text) if last < 0 else last + 1)
