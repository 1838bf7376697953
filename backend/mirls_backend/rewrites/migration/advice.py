"""Runs the parts of the migration, and words what they have found."""

from functools import partial

from mirls_backend.model.findings import UPGRADE
from mirls_backend.rewrites.migration.instructions import ChangedInstructions, Recheck
from mirls_backend.rewrites.migration.keys import reshaped_value
from mirls_backend.rewrites.migration.names import changed_name
from mirls_backend.rewrites.migration.releases import lineage_of
from mirls_backend.rewrites.migration.sigils import old_sigil, with_old_sigils
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.source.map import SourceMap
from mirls_backend.source.wording import series
from mirls_backend.tables import TableSet


def advise(
    source: SourceMap,
    report: list[Diagnostic],
    origin: TableSet | None,
    recheck: Recheck,
    *,
    may_upgrade: bool,
) -> list[Diagnostic]:
    """The same findings, with what other versions make of them. The user may name an `origin`."""
    function = source.function
    lineage = lineage_of(function.target.tables, origin)
    instructions = ChangedInstructions(source, lineage, recheck)
    renamed = partial(changed_name, lineage=lineage)
    advised = []
    for diagnostic in with_old_sigils(source, report):
        if diagnostic.rule.severity == "error":
            for explain in (reshaped_value, renamed, old_sigil, instructions.explain):
                diagnostic = explain(diagnostic, source) or diagnostic
            if diagnostic.right_in or any(fix.name == UPGRADE for fix in diagnostic.fixes):
                diagnostic = worded(diagnostic, function.target.tables.llvm_version, may_upgrade)
        advised.append(diagnostic)
    return advised


def worded(diagnostic: Diagnostic, version: int, may_upgrade: bool) -> Diagnostic:
    advice, right_in = [diagnostic.help], diagnostic.right_in
    if right_in:
        nearest = min(right_in, key=lambda other: abs(other - version))
        setting = f"`--llvm-version {nearest}`, or `llvm-version = {nearest}` in mirls.toml"
        advice.append(f"this is right in LLVM {series(right_in)}: choose it with {setting}")
    if not may_upgrade:
        # The file may be right as it is, for the LLVM that its author uses.
        if any(fix.is_safe for fix in diagnostic.fixes):
            advice.append(f"`--fix --llvm-version {version}` upgrades it")
        diagnostic = diagnostic._replace(fixes=tuple(fix._replace(is_safe=False) for fix in diagnostic.fixes))
    return diagnostic._replace(help="; ".join(filter(None, advice)))
