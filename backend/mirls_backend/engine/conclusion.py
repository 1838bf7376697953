"""From findings to the diagnostics that stand for the file's LLVM, with what other versions make of them."""

from collections.abc import Iterable
from operator import attrgetter

from mirls_backend.engine.context import under
from mirls_backend.engine.functions import CheckedFunction, Job, check_function
from mirls_backend.engine.llvm_choice import LlvmChoice, Sign, with_tables
from mirls_backend.engine.rules import INTERNAL_ERROR
from mirls_backend.engine.signs import sign_among
from mirls_backend.model.findings import Finding
from mirls_backend.source.diagnostics import Diagnostic, with_suggestions
from mirls_backend.source.placing import placed
from mirls_backend.tables import TableSet
from mirls_grammar.text import Span


def concluded(job: Job, checked: CheckedFunction) -> tuple[list[Diagnostic], Sign | None]:
    source, found = checked.source, _placed(checked)
    if not job.context.choice.subtarget:
        from mirls_backend.engine.no_target import needing_no_tables

        found = needing_no_tables(found, source)
    found = with_suggestions(found)
    if not any(diagnostic.rule.severity == "error" for diagnostic in found):
        return one_for_each_place(found), None
    found = one_for_each_place(_compared_with_other_versions(job, checked, found))
    sign = sign_among(found, job.text, job.context.llvm.version)
    if not checked.llvm.latitude.cause:
        return found, sign
    from mirls_backend.engine.leniency import softened

    return softened(found, source, checked.llvm.latitude), sign


def concluded_ir(findings: Iterable[Finding], llvm: LlvmChoice) -> list[Diagnostic]:
    found = with_suggestions(placed(None, finding) for finding in findings)
    if any(each.right_in for each in found):
        from mirls_backend.rewrites.migration.advice import worded

        found = [worded(each, llvm.version, llvm.is_certain) if each.right_in else each for each in found]
    if found and llvm.latitude.cause:
        from mirls_backend.engine.leniency import softened_ir

        found = softened_ir(found, llvm.latitude)
    return one_for_each_place(found)


def _placed(checked: CheckedFunction) -> list[Diagnostic]:
    return sorted((placed(checked.source, finding) for finding in checked.findings), key=attrgetter("span"))


def _compared_with_other_versions(
    job: Job, checked: CheckedFunction, found: list[Diagnostic]
) -> list[Diagnostic]:
    from mirls_backend.rewrites.migration import advise

    llvm = job.context.llvm

    def recheck(tables: TableSet) -> list[Diagnostic]:
        context = under(with_tables(tables), job.context)
        return _placed(check_function(job._replace(context=context), checked.source.header, [], None))

    return advise(checked.source, found, llvm.upgrades_from, recheck, may_upgrade=llvm.is_certain)


def one_for_each_place(report: list[Diagnostic]) -> list[Diagnostic]:
    """Phases run from the plainest cause to the remotest effect, so the first error at a place stands."""
    kept: list[Diagnostic] = []
    errors: dict[Span, Diagnostic] = {}
    for diagnostic in report:
        if diagnostic.rule.severity == "error":
            errors.setdefault(diagnostic.span, diagnostic)
    seen: set[tuple[Span, str]] = set()
    for diagnostic in report:
        first = errors.get(diagnostic.span, diagnostic)
        is_effect = first.rule is not diagnostic.rule and diagnostic.rule is not INTERNAL_ERROR
        if not is_effect and (diagnostic.span, diagnostic.message) not in seen:
            seen.add((diagnostic.span, diagnostic.message))
            kept.append(diagnostic)
    return sorted(kept, key=lambda diagnostic: diagnostic.span)
