"""Definitions, references, renaming and structure."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.uris import to_fs_path

from mirls.errors import UserError
from mirls.server.core import Server, handles
from mirls.server.documents import Document
from mirls.server.offering import offer_update
from mirls.server.protocol import PlainJson
from mirls.server.text import Text
from mirls.server.workspace import read
from mirls.stale_tables import digest_of
from mirls_backend.ide import navigation, outline, tablegen
from mirls_backend.ide.harness.bindings import variable_at
from mirls_backend.ide.harness.navigation import harness_definitions, harness_occurrences
from mirls_backend.ide.harness.variables import rename_variable
from mirls_backend.ide.physical_rename import register_at
from mirls_backend.ide.rename import CannotRename, renamable_at, rename

Result = TypeVar("Result")

_MOST_SYMBOLS = 500
_ACCESSES = {
    "declaration": types.DocumentHighlightKind.Text,
    "write": types.DocumentHighlightKind.Write,
    "read": types.DocumentHighlightKind.Read,
}
_SYMBOL_KINDS = {
    "function": types.SymbolKind.Function,
    "block": types.SymbolKind.Namespace,
    "slot": types.SymbolKind.Variable,
    "constant": types.SymbolKind.Constant,
    "jump-table": types.SymbolKind.Array,
    "pass": types.SymbolKind.Event,
}


@handles(types.TEXT_DOCUMENT_DEFINITION)
async def definition(server: Server, params: types.DefinitionParams) -> list[types.Location]:
    document, offset = server.place(params)
    if spans := harness_definitions(document.analysis, offset):
        return list(map(document.location, spans))
    record = tablegen.record_at(document.analysis, offset)
    own = list(map(document.location, navigation.definitions(document.analysis, offset)))
    return await with_places_of_record(server, record, own)


async def with_places_of_record(
    server: Server, record: tablegen.Record | None, own: list[types.Location]
) -> list[types.Location]:
    """`own` are the lines that write a register. Only a place that the tables record is put before them."""
    if record and (recorded := _recorded_place(server, record)):
        return [recorded, *own]
    return own if own or record is None else await _search_for(server, record)


def _recorded_place(server: Server, record: tablegen.Record) -> types.Location | None:
    if record.place is None:
        return None
    path = Path(record.place.path).resolve()
    if not (text := read(path)):
        return None
    has_changed = digest_of(str(path)) != record.place.digest
    moved = tablegen.find_record(record.name, {"": text}) if has_changed else []
    span = moved[0][1] if moved else tablegen.span_on_line(text, record.place.line)
    return types.Location(path.as_uri(), Text.of(text, server.encoding).range(span))


async def _search_for(server: Server, record: tablegen.Record) -> list[types.Location]:
    def search(roots: list[str]) -> list[types.Location]:
        texts = {
            path.as_uri(): read(path) for path in server.files.paths(roots, ".td") if record.may_be_in(path)
        }
        found = tablegen.find_record(record.name, texts)
        return [types.Location(uri, Text.of(texts[uri], server.encoding).range(span)) for uri, span in found]

    return await _in_workspace(server, search)


def _occurrences(document: Document, offset: int) -> list[navigation.Occurrence]:
    return harness_occurrences(document.analysis, offset) or navigation.occurrences(document.analysis, offset)


@handles(types.TEXT_DOCUMENT_REFERENCES)
def references(server: Server, params: types.ReferenceParams) -> list[types.Location]:
    document, offset = server.place(params)
    return as_references(document, _occurrences(document, offset), params.context)


def as_references(
    document: Document, found: list[navigation.Occurrence], context: types.ReferenceContext
) -> list[types.Location]:
    return [
        document.location(span) for span, access in found if access == "read" or context.include_declaration
    ]


@handles(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
def highlights(server: Server, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    document, offset = server.place(params)
    return as_highlights(document, _occurrences(document, offset))


def as_highlights(document: Document, found: list[navigation.Occurrence]) -> list[types.DocumentHighlight]:
    return [types.DocumentHighlight(document.text.range(span), _ACCESSES[access]) for span, access in found]


@handles(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(
    server: Server, params: types.PrepareRenameParams
) -> types.PrepareRenamePlaceholder | None:
    document, offset = server.place(params)
    try:
        analysis = document.analysis
        mention = (
            variable_at(analysis.harness, offset)
            or renamable_at(analysis, offset)
            or register_at(analysis, offset)
        )
    except CannotRename as problem:
        raise UserError(problem) from None
    if mention is None:
        return None
    return types.PrepareRenamePlaceholder(
        document.text.range(mention.span), mention.span.of(document.text.string)
    )


@handles(types.TEXT_DOCUMENT_RENAME)
def rename_symbol(server: Server, params: types.RenameParams) -> types.WorkspaceEdit | None:
    document, offset = server.place(params)
    try:
        if variable := variable_at(document.analysis.harness, offset):
            edits, note = rename_variable(document.analysis, variable, params.new_name), ""
        elif register := register_at(document.analysis, offset):
            edits, note = register.rename(params.new_name)
        else:
            edits, note = rename(document.analysis, offset, params.new_name)
    except CannotRename as problem:
        raise UserError(problem) from None
    offer_update(server, document, note and f"renamed, but {note}")
    return server.workspace_edit(document, edits) if edits else None


@handles(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(server: Server, params: types.DocumentSymbolParams) -> PlainJson:
    document = server.document(params.text_document.uri)
    return as_symbols(server, document, outline.outline(document.analysis))


def as_symbols(server: Server, document: Document, functions: list[outline.Entry]) -> PlainJson:
    if server.client_has("text_document.document_symbol.hierarchical_document_symbol_support"):
        return PlainJson([_nested(document, function) for function in functions])
    return PlainJson(
        [
            {
                "name": entry.name,
                "kind": _SYMBOL_KINDS[entry.kind].value,
                "location": {"uri": document.uri, "range": document.text.plain_range(entry.span)},
                **({} if entry is function else {"containerName": function.name}),
            }
            for function in functions
            for entry in (function, *function.children)
        ]
    )


def _nested(document: Document, entry: outline.Entry) -> dict[str, object]:
    optional = {"detail": entry.detail, "children": [_nested(document, child) for child in entry.children]}
    return {
        "name": entry.name,
        "kind": _SYMBOL_KINDS[entry.kind].value,
        "range": document.text.plain_range(entry.span),
        "selectionRange": document.text.plain_range(entry.name_span),
        **{key: value for key, value in optional.items() if value},
    }


@handles(types.WORKSPACE_SYMBOL)
async def workspace_symbols(
    server: Server, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    saved = await _in_workspace(server, lambda roots: server.files.functions(roots, server.encoding))
    query, open_paths = params.query.lower(), set(map(to_fs_path, server.documents))
    found = [
        (name, document.location(span))
        for document in server.documents.values()
        for name, span in outline.function_names(document.text.string)
        if query in name.lower()
    ]
    saved = [row for row in saved if query in row[1].lower() and str(row[0]) not in open_paths]
    saved.sort(key=lambda row: len(row[1]))
    found += ((name, types.Location(path.as_uri(), place)) for path, name, place in saved[:_MOST_SYMBOLS])
    return [
        types.SymbolInformation(name=name, kind=types.SymbolKind.Function, location=at) for name, at in found
    ]


async def _in_workspace(server: Server, work: Callable[[list[str]], Result]) -> Result:
    roots = server.roots
    async with (
        nullcontext() if server.files.is_listed(roots) else server.showing_progress("Reading the workspace")
    ):
        return await asyncio.to_thread(work, roots)


@handles(types.TEXT_DOCUMENT_FOLDING_RANGE)
def folding_ranges(server: Server, params: types.FoldingRangeParams) -> PlainJson:
    document = server.document(params.text_document.uri)
    return as_folds(document, outline.folds(document.analysis))


def as_folds(document: Document, folds: Iterable[outline.Fold]) -> PlainJson:
    ranges = {}
    for span, is_comment in folds:
        first, last = (document.text.line_and_character(offset)[0] for offset in span)
        if first < last:
            ranges[first] = {
                "startLine": first,
                "endLine": last,
                **({"kind": "comment"} if is_comment else {}),
            }
    return PlainJson([*ranges.values()])


@handles(types.TEXT_DOCUMENT_SELECTION_RANGE)
def selection_ranges(server: Server, params: types.SelectionRangeParams) -> list[types.SelectionRange]:
    document, answers = server.document(params.text_document.uri), []
    for position in params.positions:
        whole, *inner = outline.selections(document.analysis, document.text.offset(position))
        selection = types.SelectionRange(document.text.range(whole))
        for span in inner:
            selection = types.SelectionRange(document.text.range(span), selection)
        answers.append(selection)
    return answers
