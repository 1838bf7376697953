"""What the chosen LLVM does not read yet, or prints and cannot read. Neither breaks its line."""

from collections.abc import Iterable

from mirls_backend.model.findings import Finding, Report
from mirls_backend.model.place import Place
from mirls_backend.readers.body.rules import NEWER_SYNTAX, UNREADABLE_OUTPUT
from mirls_backend.tables import Subtarget
from mirls_backend.tables.versions import MAIN_BRANCH, MISPRINTS_ARE_HINTS_SINCE, shipped_from


def check_date(
    since: int, what: str, place: Place, tables: Subtarget, report: Report, help: str = ""
) -> None:
    version = tables.llvm_version
    if version < since:
        origin = f"LLVM {since}" + (", the main branch" if since == MAIN_BRANCH else "")
        message = f"{what} came with {origin}; this is LLVM {version}"
        report.append(Finding(NEWER_SYNTAX, place, message, help, right_in=shipped_from(since)))


def excuse_misprint(report: Report, tables: Subtarget) -> None:
    """The last finding is of a kind that LLVM's own output has."""
    found = report[-1] = report[-1]._replace(is_misprint=True)
    if tables.llvm_version >= MISPRINTS_ARE_HINTS_SINCE:
        help = "; ".join(filter(None, ("LLVM prints this itself, but cannot load it", found.help)))
        report[-1] = found._replace(rule=UNREADABLE_OUTPUT, help=help)


def faults_among(findings: Iterable[Finding]) -> list[Finding]:
    """Those that leave a line's meaning in doubt."""
    return [found for found in findings if found.rule.severity == "error" and found.rule is not NEWER_SYNTAX]
