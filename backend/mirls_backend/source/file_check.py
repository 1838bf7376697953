"""Finds the FileCheck lines that a change of names leaves behind."""

import re
from collections.abc import Collection, Container, Iterator
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.source.mentions import Symbol
from mirls_backend.source.wording import listed

_CHECK = re.compile(r"^[ \t]*[;#]+[ \t]*(?!RUN:|NOTE:|TODO:|FIXME:|COM:)([A-Z][\w-]*):(.*)", re.MULTILINE)
_LABELLED = re.compile(r"\s*(?:name:\s*)?@?([\w.$-]+)")


class CheckLine(NamedTuple):
    line: int
    """Counted from 1."""
    subject: str | None
    """The function that it is about, if that can be told."""
    pattern: str


def check_lines(analysis: CheckedFile, function_names: Container[str]) -> Iterator[CheckLine]:
    subject = None
    for check in _CHECK.finditer(analysis.text):
        label = _LABELLED.match(check[2])
        if label and label[1] in function_names and (check[1].endswith("-LABEL") or "name:" in label[0]):
            subject = label[1]
        home = analysis.function_at(check.start())
        is_inside = home is not None and check[0].lstrip().startswith(";")
        about = home.function.name if home and is_inside else subject
        yield CheckLine(analysis.position(check.start())[0] + 1, about, check[2])


def stale_checks_note(analysis: CheckedFile, symbols: Collection[Symbol], offset: int) -> str:
    """Such as "FileCheck line 12 spells an old name"; empty if none does."""
    placed = analysis.function_at(offset)
    names = {placed.function.name for placed in analysis.functions}
    old_name = re.compile("|".join(map(_spellings, symbols)))
    is_file_wide = any(symbol.kind == "@" for symbol in symbols)
    scope = next((s.scope for s in symbols if s.scope), placed.function.name if placed else None)
    lines = [
        line
        for line, subject, pattern in (check_lines(analysis, names) if symbols else ())
        if (is_file_wide or subject in (scope, None)) and old_name.search(pattern)
    ]
    if len(lines) > 1:
        return f"FileCheck lines {listed(lines)} spell an old name"
    return f"FileCheck line {lines[0]} spells an old name" if lines else ""


def _spellings(symbol: Symbol) -> str:
    name = re.escape(symbol.name)
    if symbol.kind == "@":
        return rf"(?<![\w.$%-]){name}(?![\w.$-])"
    if symbol.kind == "%ir":
        return rf"(?:%|%ir\.|%ir-block\.|\.\d+\.){name}(?![\w.$-])"
    prefix = "%" if symbol.kind == "%" else rf"(?<![\w-]){re.escape(symbol.kind[1:])}\."
    return rf"{prefix}{name}(?![\w$-])"
