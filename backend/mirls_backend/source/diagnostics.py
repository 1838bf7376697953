"""Findings as editors and reports show them: at a range of the text, with the edits that repair them."""

from collections.abc import Iterable

from mirls_backend.model.findings import UPGRADE
from mirls_backend.model.rule import Rule
from mirls_backend.model.spelling import Misspelling, one_of
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span


class QuickFix(NamedTuple):
    """A `Fix` as edits, which do not overlap, and all apply to the same text."""

    name: str
    title: str
    edits: tuple[TextEdit, ...]
    is_safe: bool = False


def upgrade_by_edits(title: str, *edits: TextEdit, is_certain: bool = True) -> QuickFix:
    """As `upgrade`, for text that is no part of the model."""
    return QuickFix(UPGRADE, title, edits, is_certain)


class RelatedSpan(NamedTuple):
    span: Span
    message: str


class Diagnostic(NamedTuple):
    """A `Finding` that has been placed."""

    rule: Rule
    span: Span
    message: str
    help: str = ""
    related: tuple[RelatedSpan, ...] = ()
    fixes: tuple[QuickFix, ...] = ()
    right_in: tuple[int, ...] = ()
    novelty: str = ""
    misspelling: Misspelling | None = None
    """Until `with_suggestions` has worded it."""
    is_misprint: bool = False


_MOST_SUGGESTED_NAMES = 20
"""A function with more unknown names than this is for another LLVM, and they are no slips."""


def with_suggestions(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Adds "did you mean" and its fixes to the unknown names of one function."""
    meant: dict[tuple[str, str], list[str]] = {}
    worded = []
    for diagnostic in diagnostics:
        if misspelling := diagnostic.misspelling:
            key = diagnostic.message, misspelling.written
            if key not in meant and len(meant) < _MOST_SUGGESTED_NAMES:
                meant[key] = misspelling.meant
            diagnostic = _suggesting(diagnostic, misspelling.written, meant.get(key, []))
        worded.append(diagnostic)
    return worded


def _suggesting(diagnostic: Diagnostic, written: str, names: list[str]) -> Diagnostic:
    # Of the file's own names, `%A` may be another value than `%a`, and have lost its definition.
    is_safe = len(names) == 1 and names[0].lower() == written.lower() and not written.startswith(("%", "@"))
    return diagnostic._replace(
        message=diagnostic.message + (f"; did you mean {one_of(names)}?" if names else ""),
        fixes=tuple(
            QuickFix("spelling", f"Change to `{name}`", (TextEdit(diagnostic.span, name),), is_safe)
            for name in names
        ),
        misspelling=None,
    )
