"""Findings as plain data, which is all that a report needs and is cheap to send between processes."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mirls.linter import Finding
from mirls.paths import portable_path
from mirls.terminal import printable
from mirls_backend.engine import CheckedFile
from mirls_backend.engine.rules import INTERNAL_ERROR
from mirls_backend.source.diagnostics import Severity
from mirls_grammar.comments import comment_start
from mirls_grammar.text import Span, line_around

# Of a longer line only the part around the place is kept.
_EXCERPT_LENGTH = 200
_EXCERPT_LEAD = 80


class Position(NamedTuple):
    """From 1, in code points; the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    excerpt: str = ""
    """Of the first line."""
    excerpt_column: int = 1


class Entry(NamedTuple):
    path: str
    place: Position
    severity: Severity
    rule: str
    summary: str
    """Of the rule."""
    message: str
    help: str = ""
    related: tuple[tuple[Position, str], ...] = ()
    safe_fix: str = ""
    """The title of what `--fix` would do."""
    is_expected: bool = False
    function: str = ""
    statement: str = ""
    """The excerpt without its comment."""

    @property
    def identity(self) -> tuple[str, str, str]:
        """What stays the same when lines move. Baselines store it, so it must not change."""
        return self.function, self.rule, " ".join(self.statement.split())


class Report(NamedTuple):
    entries: list[Entry]
    paths: list[str]
    """Of every file that was checked."""
    problems: list[str]
    """A line for each that was not."""
    failing: frozenset[Severity]
    """The severities that fail the run."""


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


def failure_entry(path: str, message: str) -> Entry:
    return Entry(path, Position(1, 1, 1, 1), "error", INTERNAL_ERROR.name, INTERNAL_ERROR.summary, message)


def _place(analysis: CheckedFile, span: Span) -> Position:
    (line, column), (end_line, end_column) = analysis.position(span.start), analysis.position(span.end)
    skipped = column - _EXCERPT_LEAD if column > _EXCERPT_LENGTH - _EXCERPT_LEAD // 2 else 0
    start = span.start - column + skipped
    excerpt = analysis.text[start : start + _EXCERPT_LENGTH + 2].partition("\n")[0].removesuffix("\r")
    if len(excerpt) > _EXCERPT_LENGTH:
        excerpt = excerpt[:_EXCERPT_LENGTH] + "..."
    return Position(line + 1, column + 1, end_line + 1, end_column + 1, excerpt, skipped + 1)


def fingerprints(entries: Iterable[Entry]) -> Iterator[str]:
    """One for each, all different, and the same after lines move."""
    from hashlib import sha256

    seen: Counter[tuple[str, ...]] = Counter()
    for entry in entries:
        key = repository_path(entry.path), *entry.identity
        seen[key] += 1
        yield sha256(ascii((*key, seen[key])).encode()).hexdigest()[:32]


def repository_path(path: str) -> str:
    """As code hosts want it: from the current folder, with forward slashes."""
    return portable_path(path)


def full_message(entry: Entry) -> str:
    """For a format that has no field for help."""
    return printable(entry.message) + (f"\nhelp: {printable(entry.help)}" if entry.help else "")
