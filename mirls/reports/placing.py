"""Turns a finding into an entry, with its lines, columns and excerpts."""

from bisect import bisect_right

from mirls.linter import Finding
from mirls.reports.entries import Entry, Position
from mirls_backend.engine import CheckedFile
from mirls_grammar.comments import comment_start
from mirls_grammar.text import Span, line_around

# Of a longer line only the part around the place is kept.
_EXCERPT_LENGTH = 200
_EXCERPT_LEAD = 80


def entry_of(path: str, analysis: CheckedFile, finding: Finding) -> Entry:
    diagnostic = finding.diagnostic
    index = bisect_right(analysis.offsets, diagnostic.span.start) - 1
    place = _place(analysis, diagnostic.span)
    return Entry(
        path,
        place,
        finding.severity,
        diagnostic.rule.name,
        diagnostic.rule.summary,
        diagnostic.message,
        diagnostic.help,
        tuple((_place(analysis, span), message) for span, message in diagnostic.related),
        next((fix.title for fix in diagnostic.fixes if fix.is_safe), ""),
        finding.is_expected,
        (analysis.documents[index].name or "") if index >= 0 else "",
        _statement(analysis.text, diagnostic.span.start, place),
    )


def _statement(text: str, offset: int, place: Position) -> str:
    if ";" not in place.excerpt:
        return place.excerpt
    comment = max(comment_start(line_around(text, offset).of(text)) + 1 - place.excerpt_column, 0)
    # A `#` comment stays, since it may be the `RUN:` line that the finding is about.
    end = place.excerpt.find(";", comment)
    return place.excerpt if end < 0 else place.excerpt[:end]


def _place(analysis: CheckedFile, span: Span) -> Position:
    (line, column), (end_line, end_column) = analysis.position(span.start), analysis.position(span.end)
    skipped = column - _EXCERPT_LEAD if column > _EXCERPT_LENGTH - _EXCERPT_LEAD // 2 else 0
    start = span.start - column + skipped
    excerpt = analysis.text[start : start + _EXCERPT_LENGTH + 2].partition("\n")[0].removesuffix("\r")
    if len(excerpt) > _EXCERPT_LENGTH:
        excerpt = excerpt[:_EXCERPT_LENGTH] + "..."
    return Position(line + 1, column + 1, end_line + 1, end_column + 1, excerpt, skipped + 1)
