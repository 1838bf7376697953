"""Findings as plain data, which is all that a report needs and is cheap to send between processes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from mirls.paths import portable_path
from mirls.rules import INTERNAL_ERROR_NAME
from mirls.terminal import printable
from mirls_backend.model.rule import Severity
from mirls_grammar.named_tuple import NamedTuple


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
    def is_bug(self) -> bool:
        return self.rule == INTERNAL_ERROR_NAME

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
    skipped: Mapping[str, str] = {}
    """By path, why a test was not run."""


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
