"""Completion, signature help and formatting."""

import re

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls_backend.ide.completion import Item, completions
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.ide.signature import signature_at

_ITEM_KINDS = {
    "opcode": types.CompletionItemKind.Function,
    "register": types.CompletionItemKind.Variable,
    "class": types.CompletionItemKind.Class,
    "block": types.CompletionItemKind.Module,
    "slot": types.CompletionItemKind.Field,
    "global": types.CompletionItemKind.Reference,
    "keyword": types.CompletionItemKind.Keyword,
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
}
_ITEM = "text_document.completion.completion_item"
_SIGNATURE = "text_document.signature_help.signature_information"


@handles(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["%", "$", "@", ".", ":", "("])
)
def complete(server: Server, params: types.CompletionParams) -> types.CompletionList:
    document, offset = server.place(params)
    span, items = completions(document.analysis, offset)
    typed, has_snippets = document.text.range(span), server.client_has(f"{_ITEM}.snippet_support")
    converted = []
    for place, item in enumerate(items):
        is_snippet = bool(has_snippets) and len(item.pieces) > 1
        converted.append(
            types.CompletionItem(
                label=item.label,
                kind=_ITEM_KINDS[item.kind],
                detail=item.detail or None,
                documentation=server.markup(item.markdown, f"{_ITEM}.documentation_format")
                if item.markdown
                else None,
                sort_text=f"{place:03}",
                filter_text=item.label,
                insert_text_format=types.InsertTextFormat.Snippet if is_snippet else None,
                text_edit=types.TextEdit(typed, _snippet(item) if is_snippet else _plain_text(item)),
            )
        )
    return types.CompletionList(is_incomplete=True, items=converted)


def _snippet(item: Item) -> str:
    escaped = (re.sub(r"[$}\\]", r"\\\g<0>", piece) for piece in item.pieces)
    return "".join(
        f"${{{place // 2 + 1}:{text}}}" if place % 2 else text for place, text in enumerate(escaped)
    )


def _plain_text(item: Item) -> str:
    return item.pieces[0] if len(item.pieces) == 1 else item.label


@handles(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(trigger_characters=[" ", ","]))
def signature_help(server: Server, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    document, offset = server.place(params)
    found = signature_at(document.analysis, offset)
    if found is None:
        return None
    formats = f"{_SIGNATURE}.documentation_format"
    has_offsets = server.client_has(f"{_SIGNATURE}.parameter_information.label_offset_support")
    parameters = [
        types.ParameterInformation(
            (span.start, span.end) if has_offsets else span.of(found.label), server.markup(note, formats)
        )
        for span, note in found.parameters
    ]
    summary = server.markup(found.markdown, formats) if found.markdown else None
    # Left out, it would mean the first.
    active = len(parameters) if found.active is None else found.active
    return types.SignatureHelp([types.SignatureInformation(found.label, summary, parameters)], 0, active)


@handles(types.TEXT_DOCUMENT_FORMATTING)
def format_document(server: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    document = server.document(params.text_document.uri)
    return document.text_edits(formatting_edits(document.text.string))
