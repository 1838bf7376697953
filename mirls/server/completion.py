"""Completion: the backend's items, and the snippets that fit the place."""

import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls.server.documents import Document
from mirls_backend.ide.completion import Item, Spot, completions
from mirls_backend.ide.harness.completion import harness_completions
from mirls_backend.source.text_edits import TextEdit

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
_HARNESS_TRIGGERS = ("-", "=", ",", "+", "[", "<")
_ITEM = "text_document.completion.completion_item"


@handles(
    types.TEXT_DOCUMENT_COMPLETION,
    types.CompletionOptions(trigger_characters=[*"%$@.:(", *_HARNESS_TRIGGERS]),
)
def complete(server: Server, params: types.CompletionParams) -> types.CompletionList:
    document, offset = server.place(params)
    in_harness = harness_completions(document.analysis, offset)
    spot, items, is_cut_short = in_harness or completions(document.analysis, offset)
    trigger = params.context.trigger_character if params.context else None
    # Elsewhere these open no list, but one that is open must outlast the dash in a word.
    if trigger in _HARNESS_TRIGGERS and not (in_harness or spot.typed.strip("-")):
        return types.CompletionList(is_incomplete=False, items=[])
    has_snippets = bool(server.client_has(f"{_ITEM}.snippet_support"))
    offered = [_converted(server, document, spot, item, has_snippets) for item in items]
    offered += _snippets(document, spot) if has_snippets else ()
    for place, item in enumerate(offered):
        item.sort_text = f"{place:03}"
    return types.CompletionList(is_incomplete=is_cut_short, items=offered)


def _converted(
    server: Server, document: Document, spot: Spot, item: Item, has_snippets: bool
) -> types.CompletionItem:
    is_snippet = has_snippets and len(item.pieces) > 1
    return types.CompletionItem(
        label=item.label,
        kind=_ITEM_KINDS[item.kind],
        label_details=types.CompletionItemLabelDetails(description=item.note) if item.note else None,
        detail=item.detail or None,
        documentation=server.markup(item.markdown, f"{_ITEM}.documentation_format")
        if item.markdown
        else None,
        filter_text=item.stem or item.label,
        insert_text_format=types.InsertTextFormat.Snippet if is_snippet else None,
        text_edit=types.TextEdit(
            document.text.range(spot.span), _snippet(item) if is_snippet else _plain_text(item)
        ),
        additional_text_edits=_outdent(document, spot) if item.is_outdented else None,
    )


def _snippets(document: Document, spot: Spot) -> Iterator[types.CompletionItem]:
    named = {name: snippet for name, snippet in _all_snippets().items() if name.startswith(spot.typed)}
    openings = spot.openings if named else []
    for name, snippet in named.items():
        if snippet["opening"] in openings:
            yield types.CompletionItem(
                label=name,
                kind=types.CompletionItemKind.Snippet,
                detail=snippet["description"],
                insert_text_format=types.InsertTextFormat.Snippet,
                text_edit=types.TextEdit(document.text.range(spot.span), "\n".join(snippet["body"])),
                additional_text_edits=_outdent(document, spot) if snippet.get("isOutdented") else None,
            )


@cache
def _all_snippets() -> dict[str, dict[str, Any]]:
    """In VS Code's format, since the extension's Insert Snippet reads the same file."""
    return dict(json.loads(files(__package__).joinpath("snippets.json").read_bytes()))


def _outdent(document: Document, spot: Spot) -> list[types.TextEdit] | None:
    surplus = spot.beyond_margin
    return document.text_edits([TextEdit(surplus, "")]) if surplus.start < surplus.end else None


def _snippet(item: Item) -> str:
    escaped = (re.sub(r"[$}\\]", r"\\\g<0>", piece) for piece in item.pieces)
    return "".join(
        f"${{{place // 2 + 1}:{text}}}" if place % 2 else text for place, text in enumerate(escaped)
    )


def _plain_text(item: Item) -> str:
    return item.pieces[0] if len(item.pieces) == 1 else item.label
