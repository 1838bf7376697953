"""Gathers the findings of one input's documents, and adds those about the input as a whole."""

from mirls_backend.engine.checked_file import CheckedFile, Part
from mirls_backend.engine.documents import CheckedDocument
from mirls_backend.engine.rules import INTERNAL_ERROR, TEMPLATE
from mirls_backend.engine.target_notices import target_notices
from mirls_backend.model.rule import Rule
from mirls_backend.readers.body.rules import REDEFINITION
from mirls_backend.source.diagnostics import Diagnostic, RelatedSpan
from mirls_grammar.text import Span

_Placed = list[tuple[int, CheckedDocument]]


def diagnostics_of(analysis: CheckedFile, part: Part) -> list[Diagnostic]:
    placed = [(analysis.offsets[index], analysis.documents[index]) for index in part.documents]
    diagnostics: list[Diagnostic] = _redefined_functions(analysis, placed)
    for offset, document in placed:
        if document.name is not None:
            diagnostics += target_notices(analysis, part, document.name_span.shifted(offset))
            break
    for offset, document in placed:
        for diagnostic in document.diagnostics:
            diagnostics.append(analysis.place(diagnostic, offset))
    diagnostics = _once_for_each_novelty(diagnostics)
    run_line = part.run_line
    if run_line and run_line.input == "sed" and any(d.rule.severity == "error" for d in diagnostics):
        message = "llc reads this file only after `sed` has changed it, so it is not checked"
        bugs = [diagnostic for diagnostic in diagnostics if diagnostic.rule is INTERNAL_ERROR]
        return [Diagnostic(TEMPLATE, run_line.span, message), *bugs]
    return diagnostics


def _redefined_functions(analysis: CheckedFile, placed: _Placed) -> list[Diagnostic]:
    found = []
    first_spans: dict[str, Span] = {}
    for offset, document in placed:
        if document.name:
            span = document.name_span.shifted(offset)
            first = first_spans.setdefault(document.name, span)
            if first is not span:
                line = analysis.position(first.start)[0] + 1
                message = f"`{document.name}` is already defined on line {line}"
                found.append(
                    Diagnostic(REDEFINITION, span, message, related=(RelatedSpan(first, "the first"),))
                )
    return found


def _once_for_each_novelty(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    seen: set[tuple[Rule, str]] = set()
    kept = []
    for diagnostic in diagnostics:
        key = diagnostic.rule, diagnostic.novelty
        if key not in seen:
            kept.append(diagnostic)
        if diagnostic.novelty and diagnostic.rule.severity == "hint":
            seen.add(key)
    return kept
