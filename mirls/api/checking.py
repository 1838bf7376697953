"""The engine as a script's arguments ask for it, and its findings as plain values."""

from dataclasses import dataclass
from typing import Literal

from mirls.linter import LaterRuns, findings_of
from mirls.reports.placing import entry_of
from mirls.settings import Settings
from mirls_backend.engine import CheckedFile, Checkout, Engine, Options, TargetFlags


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """Lines and columns count from 1, in code points, and the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    severity: Literal["error", "warning", "hint"]
    rule: str
    message: str
    help: str
    expected: bool = False
    """It is in a test that is meant to fail, so `mirls check` passes in spite of it."""


def engine_for(
    triple: str, cpu: str, features: str, llvm_version: int | None, checkout: Checkout | None = None
) -> Engine:
    return Engine(
        Options(llvm_version or 0, TargetFlags(triple, cpu=cpu, features=features), checkout=checkout)
    )


def diagnostics_of(checked: CheckedFile, options: Options) -> list[Diagnostic]:
    findings = findings_of(checked, Settings(), LaterRuns(options).after(checked))
    entries = (entry_of("", checked, finding) for finding in findings)
    return [
        Diagnostic(
            line=entry.place.line,
            column=entry.place.column,
            end_line=entry.place.end_line,
            end_column=entry.place.end_column,
            severity=entry.severity,
            rule=entry.rule,
            message=entry.message,
            help=entry.help,
            expected=entry.is_expected,
        )
        for entry in entries
    ]
