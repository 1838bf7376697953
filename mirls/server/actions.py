"""Quick fixes and rewrites."""

from collections.abc import Iterator

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls.server.diagnostics import converted
from mirls.server.documents import Document
from mirls_backend.ide.rewrites import rewrites_at
from mirls_grammar.text import Span, line_around

_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite, types.CodeActionKind.Source]


@handles(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=_KINDS))
def code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = server.document(params.text_document.uri)
    span = document.text.span(params.range)
    actions: list[types.CodeAction] = []
    for action in (*_fixes(server, document, span), *_rewrites(server, document, span)):
        is_repeat = action.edit is not None and any(action.edit == other.edit for other in actions)
        if _is_wanted(action.kind or "", params.context) and not is_repeat:
            actions.append(action)
    return actions


def _is_wanted(kind: str, context: types.CodeActionContext) -> bool:
    wanted = [getattr(only, "value", only) for only in context.only or ()]
    return not wanted or any(not only or f"{kind}.".startswith(f"{only}.") for only in wanted)


def _fixes(server: Server, document: Document, span: Span) -> Iterator[types.CodeAction]:
    """Of every diagnostic on the selected lines, the one under the cursor first."""
    text = document.text.string
    start, end = line_around(text, span.start).start, line_around(text, span.end).end
    end -= text.endswith("\n", span.end, end)
    here = [d for d in document.analysis.diagnostics if d.span.start <= end and d.span.end >= start]
    for diagnostic in sorted(here, key=lambda diagnostic: not diagnostic.span.touches(span.start)):
        for fix in diagnostic.fixes:
            yield types.CodeAction(
                title=fix.title,
                kind=f"quickfix.{fix.name}",
                diagnostics=[converted(document, diagnostic)],
                is_preferred=fix.is_safe or None,
                edit=server.workspace_edit(document, fix.edits),
            )


def _rewrites(server: Server, document: Document, span: Span) -> Iterator[types.CodeAction]:
    for rewrite in rewrites_at(document.analysis, span.start):
        kind = f"{'quickfix' if rewrite.is_repair else 'refactor.rewrite'}.{rewrite.name}"
        if not rewrite.refusal:
            yield types.CodeAction(rewrite.title, kind, edit=server.workspace_edit(document, rewrite.edits))
        elif server.client_has("text_document.code_action.disabled_support"):
            yield types.CodeAction(rewrite.title, kind, disabled=types.CodeActionDisabled(rewrite.refusal))
