"""Quick fixes, rewrites, and actions on a whole function or file."""

from collections.abc import Iterator

from lsprotocol import types

from mirls.linter import Finding, fixable
from mirls.server.core import Server, handles
from mirls.server.diagnostics import converted
from mirls.server.documents import Document
from mirls.server.llvm_version import version_actions
from mirls.suppressions import suppression_fix
from mirls_backend.engine.fixing import fix_all
from mirls_backend.ide.live_ins import recomputed_live_ins
from mirls_backend.ide.proposal import Proposal, edits_between
from mirls_backend.ide.renumber import renumberings
from mirls_backend.ide.rewrites import rewrites_at
from mirls_backend.ide.selecting import selections_at
from mirls_backend.ide.simplifying import simplifications
from mirls_backend.source.diagnostics import QuickFix
from mirls_grammar.text import Span, line_around

_FIX_ALL = "source.fixAll.mirls"
_QUICK_TO_SIMPLIFY = 70_000
_MOST_FINDINGS = 20
"""No menu can show the fixes for more, and "fix all" takes any number."""
_KINDS = ["quickfix", "refactor.rewrite", "source", _FIX_ALL]


@handles(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=_KINDS))
def code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document, context = server.document(params.text_document.uri), params.context
    span = document.text.span(params.range)
    only = [getattr(kind, "value", kind) for kind in context.only or [""]]
    findings = _findings_near(document, span)
    found = [_quick_fix(server, document, each, fix) for each in findings for fix in each.diagnostic.fixes]
    found += version_actions(document, findings)
    for rewrite in rewrites_at(document.analysis, span.start):
        found += _rewrite(server, document, "quickfix" if rewrite.is_repair else "refactor.rewrite", rewrite)
    for rewrite in selections_at(document.analysis, span.start, document.settings.options):
        found += _rewrite(server, document, "refactor.rewrite", rewrite)
    # Editors list quick fixes first, so ignoring a hint would come before the rewrite that it suggests.
    can_rewrite = any(action.edit and _is_within(action.kind or "", ["refactor"]) for action in found)
    for finding in findings:
        if finding.severity == "hint" and can_rewrite:
            continue
        if fix := suppression_fix(document.analysis, finding.diagnostic):
            found.append(_quick_fix(server, document, finding, fix))
    # Editors ask on every move of the cursor, only to know whether to show a light bulb.
    if context.only or context.trigger_kind != types.CodeActionTriggerKind.Automatic:
        found += _source_actions(server, document, span.start, only)
    actions: list[types.CodeAction] = []
    for action in found:
        is_repeat = any(action.edit == other.edit and _name(action) == _name(other) for other in actions)
        if _is_within(action.kind or "", only) and not (action.edit and is_repeat):
            actions.append(action)
    return actions


def _name(action: types.CodeAction) -> str:
    return (action.kind or "").rpartition(".")[2]


def _is_within(kind: str, families: list[str]) -> bool:
    return any(not family or f"{kind}.".startswith(f"{family}.") for family in families)


def _findings_near(document: Document, span: Span) -> list[Finding]:
    """Those on the selected lines: first the one under the cursor, and then those that have a fix."""
    text = document.text.string
    start, end = line_around(text, span.start).start, line_around(text, span.end).end
    end -= text.endswith("\n", span.end, end)
    near = [f for f in document.findings if f.diagnostic.span.start <= end and f.diagnostic.span.end >= start]
    near.sort(
        key=lambda finding: (not finding.diagnostic.span.touches(span.start), not finding.diagnostic.fixes)
    )
    return near[:_MOST_FINDINGS]


def _quick_fix(server: Server, document: Document, finding: Finding, fix: QuickFix) -> types.CodeAction:
    return types.CodeAction(
        title=fix.title,
        kind=f"quickfix.{fix.name}",
        diagnostics=[converted(document, finding)],
        is_preferred=fix.is_safe or None,
        edit=server.workspace_edit(document, fix.edits),
    )


def _rewrite(
    server: Server, document: Document, family: str, rewrite: Proposal
) -> Iterator[types.CodeAction]:
    kind = f"{family}.{rewrite.name}"
    if not rewrite.refusal:
        yield types.CodeAction(rewrite.title, kind, edit=server.workspace_edit(document, rewrite.edits))
    elif server.client_has("text_document.code_action.disabled_support"):
        yield types.CodeAction(rewrite.title, kind, disabled=types.CodeActionDisabled(rewrite.refusal))


def _source_actions(
    server: Server, document: Document, offset: int, only: list[str]
) -> Iterator[types.CodeAction]:
    analysis, settings = document.analysis, document.settings
    if any(
        kind in ("", "source") or (kind.startswith("source.") and not _is_within(_FIX_ALL, [kind]))
        for kind in only
    ):
        for rewrite in (*renumberings(analysis, offset), *recomputed_live_ins(analysis, offset)):
            yield from _rewrite(server, document, "source", rewrite)
    # Each rewrites and checks the whole file, which for a long one is worth it only when asked for.
    if "" not in only or len(analysis.text) < _QUICK_TO_SIMPLIFY:
        options = settings.options
        for rewrite in simplifications(
            analysis, options, offset, lambda name: _is_within(f"source.{name}", only)
        ):
            yield from _rewrite(server, document, "source", rewrite)
    has_safe_fix = any(fix.is_safe for finding in document.findings for fix in finding.diagnostic.fixes)
    if has_safe_fix and _is_within(_FIX_ALL, only):
        fixed = fix_all(
            document.spare_engine(), analysis.text, lambda each: fixable(each, settings, document.later_runs)
        )
        if edits := edits_between(analysis.text, fixed.text):
            yield types.CodeAction(
                "Fix all that is safe to fix", _FIX_ALL, edit=server.workspace_edit(document, edits)
            )
