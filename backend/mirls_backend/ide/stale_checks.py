"""Tells the user of the FileCheck lines that a change of names leaves behind."""

from collections.abc import Collection

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.markdown import listed
from mirls_backend.source.file_check import check_lines_spelling
from mirls_backend.source.mentions import Symbol


def stale_checks_note(analysis: CheckedFile, symbols: Collection[Symbol], offset: int) -> str:
    """Such as "FileCheck line 12 spells an old name"; empty if none does."""
    lines = check_lines_spelling(analysis, symbols, offset)
    if len(lines) > 1:
        return f"FileCheck lines {listed(lines)} spell an old name"
    return f"FileCheck line {lines[0]} spells an old name" if lines else ""
