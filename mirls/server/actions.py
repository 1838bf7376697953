"""Code actions: quick fixes, rewrites, and plans for a whole function or file."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mirls.errors import UserError
from mirls.linter import Finding
from mirls.server.core import Server, handles
from mirls.server.diagnostics import converted
from mirls.server.documents import Document
from mirls.server.interruption import Outdated, pause
from mirls.server.llvm_version import version_actions
from mirls.server.offering import offer_afterwards, offer_update
from mirls.server.plans import FIX_ALL, is_within, kind_of, plans_at
from mirls.suppressions import suppression_fix
from mirls_backend.engine.fixing import with_checks
from mirls_backend.following.result import NEEDS_UPDATING, note_of
from mirls_backend.ide.proposal import Outcome, Proposal, worked_out
from mirls_backend.ide.rewrites import rewrites_at
from mirls_backend.ide.selecting import selections_at
from mirls_backend.source.diagnostics import QuickFix
from mirls_grammar.text import Span, line_around

_MOST_FINDINGS = 20
"""No menu can show the fixes for more, and "fix all" takes any number."""
_OPTIONS = types.CodeActionOptions(["quickfix", "refactor.rewrite", "source", FIX_ALL], resolve_provider=True)


@handles(types.TEXT_DOCUMENT_CODE_ACTION, _OPTIONS, stops_for_edits=True)
def code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document, context = server.document(params.text_document.uri), params.context
    span = document.text.span(params.range)
    only = [getattr(kind, "value", kind) for kind in context.only or [""]]
    findings = _findings_near(document, span)
    found = [_quick_fix(server, document, each, fix) for each in findings for fix in each.diagnostic.fixes]
    found += version_actions(document, findings)
    for proposal in rewrites_at(document.analysis, span.start):
        found += _proposed(
            server, document, "quickfix" if proposal.is_repair else "refactor.rewrite", proposal
        )
    for proposal in selections_at(document.analysis, span.start, document.settings.options):
        found += _proposed(server, document, "refactor.rewrite", proposal)
    # Editors list quick fixes first, so ignoring a hint would come before the rewrite that it suggests.
    can_rewrite = any(action.edit and is_within(action.kind or "", ["refactor"]) for action in found)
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
        if is_within(action.kind or "", only) and not (action.edit and is_repeat):
            actions.append(action)
    return actions


def _name(action: types.CodeAction) -> str:
    return (action.kind or "").rpartition(".")[2]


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
    edits, reasons = with_checks(document.analysis, [(finding.diagnostic, fix)])
    return types.CodeAction(
        title=fix.title,
        kind=f"quickfix.{fix.name}",
        diagnostics=[converted(document, finding)],
        is_preferred=fix.is_safe or None,
        edit=server.workspace_edit(document, edits),
        command=offer_afterwards(document, note_of(reasons)),
    )


def _proposed(
    server: Server, document: Document, family: str, proposal: Proposal
) -> Iterator[types.CodeAction]:
    title, kind = proposal.title, f"{family}.{proposal.name}"
    if not proposal.refusal:
        edit, offer = (
            server.workspace_edit(document, proposal.edits),
            offer_afterwards(document, proposal.note),
        )
        yield types.CodeAction(
            f"{title} ({NEEDS_UPDATING})" if offer else title, kind, edit=edit, command=offer
        )
    elif server.client_has("text_document.code_action.disabled_support"):
        yield types.CodeAction(title, kind, disabled=types.CodeActionDisabled(proposal.refusal))


def _source_actions(
    server: Server, document: Document, offset: int, only: list[str]
) -> Iterator[types.CodeAction]:
    resolves = server.client_has("text_document.code_action.data_support") and "edit" in (
        server.client_has("text_document.code_action.resolve_support.properties") or ()
    )
    for plan in plans_at(document, offset, only, is_for_later=resolves):
        if resolves and not plan.refusal:
            data = {"uri": document.uri, "revision": document.revision, "offset": offset}
            yield types.CodeAction(plan.title, kind_of(plan), data=data)
            continue
        for proposal in worked_out([plan]):
            pause()
            yield from _proposed(server, document, "source", proposal)


@handles(types.CODE_ACTION_RESOLVE)
def resolve(server: Server, action: types.CodeAction) -> types.CodeAction:
    match action.data:
        case None:
            return action
        case {"uri": str(uri), "revision": int(revision), "offset": int(offset)}:
            document = server.documents.get(uri)
        case _:
            raise JsonRpcInvalidParams("the action's `data` is not as the server gave it")
    if document is None or document.revision != revision:
        raise Outdated
    kind = getattr(action.kind, "value", action.kind) or ""
    with server.stopping_for_edits(uri):
        plans = plans_at(document, offset, [kind], is_for_later=True)
        plan = next((each for each in plans if kind_of(each) == kind), None)
        if plan is None:
            raise JsonRpcInvalidParams(f"`{kind}` was not offered there")
        edits, note, refusal = plan.work_out() if not plan.refusal else Outcome(refusal=plan.refusal)
        pause()
        action.edit = server.workspace_edit(document, edits) if edits else None
        # The editor may have changed its text just now, and not every client checks an edit's version.
        pause()
    if refusal:
        raise UserError(f"{plan.title}: {refusal}")
    offer_update(server, document, note and f"{plan.title}: {note}")
    if not edits:
        server.tell(f"{plan.title}: there is nothing to change.", types.MessageType.Info)
    return action
