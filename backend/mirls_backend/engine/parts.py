"""Gathers the findings of one input's documents, and adds those about the input as a whole."""

from mirls_backend.diagnostics import Diagnostic, Related, Report
from mirls_backend.engine.analysis import Analysis, Part
from mirls_backend.engine.documents import CheckedDocument
from mirls_backend.engine.rules import INTERNAL_ERROR, TEMPLATE, UNKNOWN_TARGET
from mirls_backend.resolve.rules import REDEFINITION
from mirls_grammar.text import Span

_Placed = list[tuple[int, CheckedDocument]]


def diagnostics_of(analysis: Analysis, part: Part) -> list[Diagnostic]:
    placed = [(analysis.offsets[index], analysis.documents[index]) for index in part.documents]
    diagnostics = [*_redefined_functions(analysis, placed), *_target_notice(part, placed)]
    for offset, document in placed:
        for diagnostic in document.diagnostics:
            diagnostics.append(analysis.place(diagnostic, offset))
    run_line = part.run_line
    if run_line and run_line.input == "sed" and any(d.rule.severity == "error" for d in diagnostics):
        message = "llc reads this file only after `sed` has changed it, so it is not checked"
        bugs = [diagnostic for diagnostic in diagnostics if diagnostic.rule is INTERNAL_ERROR]
        return [Diagnostic(TEMPLATE, run_line.span, message), *bugs]
    return diagnostics


def _redefined_functions(analysis: Analysis, placed: _Placed) -> Report:
    report = Report()
    first_spans: dict[str, Span] = {}
    for offset, document in placed:
        if document.name is not None:
            span = document.name_span.shifted(offset)
            first = first_spans.setdefault(document.name, span)
            if first is not span:
                line = analysis.position(first.start)[0] + 1
                message = f"`{document.name}` is already defined on line {line}"
                report.add(REDEFINITION, span, message, related=[Related(first, "the first")])
    return report


def _target_notice(part: Part, placed: _Placed) -> Report:
    (flags, origin, subtarget), report = part.choice, Report()
    span = next((document.name_span.shifted(offset) for offset, document in placed if document.name), None)
    if span is None:
        return report
    if origin == "run-line" and part.run_line:
        span = part.run_line.span
    help = "name it in a `# RUN: llc -mtriple=...` line, or with `--triple`"
    named = flags.march or flags.triple
    if subtarget is None and "%" in named:
        message = f"lit fills in `{named}`, so only the syntax is checked"
        report.add(TEMPLATE, span, message, help="name a target in `mirls.toml`, or with `--triple`")
    elif subtarget is None:
        cause = f"`{named}` is not a target that mirls knows" if named else "the target is not known"
        report.add(UNKNOWN_TARGET, span, f"{cause}, so only the syntax is checked", help=help)
    elif origin == "guess":
        message = f"the target is taken to be {subtarget.name}, and the CPU is not known"
        report.add(UNKNOWN_TARGET, span, message, help=help)
    elif not subtarget.cpu_is_known:
        message = f"LLVM {subtarget.llvm_version} has no {subtarget.name} CPU `{flags.cpu}`"
        report.add(UNKNOWN_TARGET, span, f"{message}, so features are not checked")
    return report
