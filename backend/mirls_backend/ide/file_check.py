"""Finds the FileCheck lines that a change of names leaves behind."""

import re
from collections.abc import Collection

from mirls_backend.engine import Analysis
from mirls_backend.ide.markdown import listed
from mirls_backend.ide.mentions import Symbol

_CHECK = re.compile(r"^[ \t]*[;#]+[ \t]*(?!RUN:|NOTE:|TODO:|FIXME:|COM:)([A-Z][\w-]*):(.*)", re.MULTILINE)
_LABELLED = re.compile(r"\s*(?:name:\s*)?@?([\w.$-]+)")


def stale_checks_note(analysis: Analysis, symbols: Collection[Symbol], offset: int) -> str:
    """Such as "FileCheck line 12 spells an old name"; empty if none does."""
    placed = analysis.function_at(offset)
    names = {function.name for _, function in analysis.functions}
    pattern = re.compile("|".join(map(_spellings, symbols)))
    is_file_wide = any(symbol.kind == "@" for symbol in symbols)
    scope = next((s.scope for s in symbols if s.scope), placed.function.name if placed else None)
    lines = []
    subject = None
    for check in _CHECK.finditer(analysis.text) if symbols else ():
        label = _LABELLED.match(check[2])
        if label and label[1] in names and (check[1].endswith("-LABEL") or "name:" in label[0]):
            subject = label[1]
        home = analysis.function_at(check.start())
        is_inside = home is not None and check[0].lstrip().startswith(";")
        about = home.function.name if home and is_inside else subject
        if (is_file_wide or about in (scope, None)) and pattern.search(check[2]):
            lines.append(analysis.position(check.start())[0] + 1)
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
