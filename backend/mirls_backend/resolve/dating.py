"""Syntax that the chosen LLVM does not read yet. It is read in full all the same, and breaks nothing."""

from collections.abc import Iterable

from mirls_backend.diagnostics import Diagnostic, Report
from mirls_backend.resolve.rules import NEWER_SYNTAX
from mirls_backend.tables import Subtarget
from mirls_backend.versions import MAIN_BRANCH, shipped_from
from mirls_grammar.text import Span


def check_date(since: int, what: str, span: Span, tables: Subtarget, report: Report, help: str = "") -> None:
    version = tables.llvm_version
    if version < since:
        origin = f"LLVM {since}" + (", the main branch" if since == MAIN_BRANCH else "")
        message = f"{what} came with {origin}; this is LLVM {version}"
        report.append(Diagnostic(NEWER_SYNTAX, span, message, help, right_in=shipped_from(since)))


def faults_among(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Those that leave a line's meaning in doubt."""
    return [found for found in findings if found.rule.severity == "error" and found.rule is not NEWER_SYNTAX]
