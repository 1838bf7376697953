"""Semantic tokens. Each function's are worked out once, and an edit sends only those that changed."""

from itertools import chain
from typing import Any
from uuid import uuid4

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls.server.documents import Document
from mirls.server.text import Text
from mirls_backend.ide.highlighting import highlights
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span

_TYPES = {
    "opcode": "function",
    "virtual-register": "variable",
    "physical-register": "parameter",
    "block": "namespace",
    "slot": "property",
    "symbol": "macro",
    "type": "type",
    "name": "enumMember",
    "metadata": "decorator",
    "keyword": "keyword",
    "number": "number",
    "string": "string",
}
_NUMBERS = {kind: number for number, kind in enumerate(_TYPES)}
_LEGEND = types.SemanticTokensLegend(list(_TYPES.values()), ["definition"])
_FIELDS = 5


@handles(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
def all_tokens(server: Server, params: Any) -> types.SemanticTokens:
    document = server.document(params.text_document.uri)
    document.sent_tokens = result_id, runs = str(uuid4()), _runs(server, document)
    return types.SemanticTokens(list(chain(*runs)), result_id)


@handles(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA, _LEGEND)
def changed_tokens(
    server: Server, params: types.SemanticTokensDeltaParams
) -> types.SemanticTokens | types.SemanticTokensDelta:
    document = server.document(params.text_document.uri)
    old_id, old = document.sent_tokens
    document.sent_tokens = result_id, new = str(uuid4()), _runs(server, document)
    if old_id != params.previous_result_id:
        return types.SemanticTokens(list(chain(*new)), result_id)
    same = _common_count(old, new)
    same_at_end = _common_count(old[same:][::-1], new[same:][::-1])
    removed, added = old[same : len(old) - same_at_end], new[same : len(new) - same_at_end]
    edit = types.SemanticTokensEdit(sum(map(len, old[:same])), sum(map(len, removed)), list(chain(*added)))
    return types.SemanticTokensDelta([edit] if removed or added else [], result_id)


@handles(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND)
def tokens_in_range(server: Server, params: types.SemanticTokensRangeParams) -> types.SemanticTokens:
    document = server.document(params.text_document.uri)
    return types.SemanticTokens(list(chain(*_runs(server, document, document.text.span(params.range)))))


def _common_count(first: list[list[int]], second: list[list[int]]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(first), len(second)))


def _runs(server: Server, document: Document, within: Span | None = None) -> list[list[int]]:
    """Two for each function: its first token, which counts lines from the function before, and the rest."""
    runs, previous_line = [], 0
    for base, source in document.analysis.functions:
        if within is None:
            if _encoded not in source.memo:
                source.memo[_encoded] = _encoded(source, server.encoding, None)
            encoded: Any = source.memo[_encoded]
        elif within.start <= base + len(source.text) and base <= within.end:
            encoded = _encoded(source, server.encoding, within.shifted(-base))
        else:
            continue
        first, rest, last_line = encoded
        if first:
            line = document.text.line_and_character(base)[0]
            runs += [[line + first[0] - previous_line, *first[1:]], rest]
            previous_line = line + last_line
    return runs


def _encoded(source: SourceMap, encoding: str, within: Span | None) -> tuple[list[int], list[int], int]:
    """The first token, the others, and the line of the last, all counted from the function's start."""
    text, data = Text.of(source.text, encoding), []
    last_line = last_character = 0
    for span, kind, is_definition in highlights(source, within):
        line, character = text.line_and_character(span.start)
        step = character - last_character if line == last_line else character
        data += [
            line - last_line,
            step,
            text.width(span.of(source.text)),
            _NUMBERS[kind],
            int(is_definition),
        ]
        last_line, last_character = line, character
    return data[:_FIELDS], data[_FIELDS:], last_line
