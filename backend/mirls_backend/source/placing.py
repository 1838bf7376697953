"""Turns findings into diagnostics."""

from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Finding, Fix
from mirls_backend.readers.places import span_in
from mirls_backend.source.diagnostics import Diagnostic, QuickFix, RelatedSpan
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit


def placed(source: SourceMap | None, finding: Finding) -> Diagnostic:
    """What is about no function, such as a fault in the IR, needs no source map."""
    span = source.span if source else span_in
    worded = source.with_offsets if source else str
    rule, place, message, help, related, fixes, *_ = finding
    return Diagnostic(
        rule,
        span(place),
        worded(message),
        worded(help),
        tuple(RelatedSpan(span(other), worded(words)) for other, words in related),
        tuple(filter(None, (quick_fix(source, fix) for fix in fixes))),
        finding.right_in,
        finding.novelty,
        finding.misspelling,
        finding.is_misprint,
    )


def quick_fix(source: SourceMap | None, fix: Fix) -> QuickFix | None:
    """None if the text has no room for one of its changes."""
    edits: list[TextEdit] = []
    from mirls_backend.source.edits import edits_for

    for change in fix.changes:
        if source is None:
            assert isinstance(change, Replace)
            edits.append(TextEdit(span_in(change.place), str(change.new)))
        elif own := edits_for(source, change):
            edits += own
        else:
            return None
    return QuickFix(
        fix.name, source.with_offsets(fix.title) if source else fix.title, tuple(edits), fix.is_safe
    )
