"""Turns a finding into an entry, with its lines, columns and excerpts."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from mirls.linter import Finding
from mirls.reports.entries import Entry, Position
from mirls_backend.engine import CheckedFile
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.comments import comment_start
from mirls_grammar.text import LineIndex, Span, line_around

# Of a longer line only the part around the place is kept.
_EXCERPT_LENGTH = 200
_EXCERPT_LEAD = 80

_Locator = Callable[[int], tuple[int, int]]


def entry_of(path: str, analysis: CheckedFile, finding: Finding) -> Entry:
    index = bisect_right(analysis.offsets, finding.diagnostic.span.start) - 1
    function = (analysis.documents[index].name or "") if index >= 0 else ""
    return _entry(path, analysis.text, analysis.position, finding, function)


def entries_in_text(path: str, text: str, diagnostics: Sequence[Diagnostic]) -> tuple[Entry, ...]:
    """For findings that need no analysis of the file, as a test's failures do not."""
    position = LineIndex(text if diagnostics else "").position
    return tuple(
        _entry(path, text, position, Finding(each, each.rule.severity, False)) for each in diagnostics
    )


def entry_in_text(path: str, text: str, finding: Finding, function: str) -> Entry:
    return _entry(path, text, LineIndex(text).position, finding, function)


def _entry(path: str, text: str, position: _Locator, finding: Finding, function: str = "") -> Entry:
    diagnostic = finding.diagnostic
    place = _place(text, position, diagnostic.span)
    return Entry(
        path,
        place,
        finding.severity,
        diagnostic.rule.name,
        diagnostic.rule.summary,
        diagnostic.message,
        diagnostic.help,
        tuple((_place(text, position, span), message) for span, message in diagnostic.related),
        next((fix.title for fix in diagnostic.fixes if fix.is_safe), ""),
        finding.is_expected,
        function,
        _statement(text, diagnostic.span.start, place),
    )


def _statement(text: str, offset: int, place: Position) -> str:
    if ";" not in place.excerpt:
        return place.excerpt
    comment = max(comment_start(line_around(text, offset).of(text)) + 1 - place.excerpt_column, 0)
    # A `#` comment stays, since it may be the `RUN:` line that the finding is about.
    end = place.excerpt.find(";", comment)
    return place.excerpt if end < 0 else place.excerpt[:end]


def _place(text: str, position: _Locator, span: Span) -> Position:
    (line, column), (end_line, end_column) = position(span.start), position(span.end)
    skipped = column - _EXCERPT_LEAD if column > _EXCERPT_LENGTH - _EXCERPT_LEAD // 2 else 0
    start = span.start - column + skipped
    excerpt = text[start : start + _EXCERPT_LENGTH + 2].partition("\n")[0].removesuffix("\r")
    if len(excerpt) > _EXCERPT_LENGTH:
        excerpt = excerpt[:_EXCERPT_LENGTH] + "..."
    return Position(line + 1, column + 1, end_line + 1, end_column + 1, excerpt, skipped + 1)
