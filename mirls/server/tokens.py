"""Semantic tokens. Each block's are worked out once, and an edit sends only those that changed."""

from itertools import chain, pairwise
from typing import Any, NamedTuple
from uuid import uuid4

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls.server.documents import Document
from mirls.server.interruption import pause
from mirls.server.text import Text
from mirls_backend.ide.highlighting import highlights
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span, line_around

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


@handles(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND, stops_for_edits=True)
def all_tokens(server: Server, params: Any) -> types.SemanticTokens:
    document = server.document(params.text_document.uri)
    document.sent_tokens = result_id, runs = str(uuid4()), _runs(server, document)
    return types.SemanticTokens(list(chain(*runs)), result_id)


@handles(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA, _LEGEND, stops_for_edits=True)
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


@handles(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND, stops_for_edits=True)
def tokens_in_range(server: Server, params: types.SemanticTokensRangeParams) -> types.SemanticTokens:
    document = server.document(params.text_document.uri)
    return types.SemanticTokens(list(chain(*_runs(server, document, document.text.span(params.range)))))


def _common_count(first: list[list[int]], second: list[list[int]]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(first), len(second)))


class _Piece(NamedTuple):
    """The tokens of some whole lines. Its lines count from the first of those."""

    first: list[int]
    rest: list[int]
    last_line: int
    """Of its last token."""
    line_count: int


def _runs(server: Server, document: Document, within: Span | None = None) -> list[list[int]]:
    """Two for each piece: its first token, which counts lines from the piece before, and the rest."""
    runs, previous_line = [], 0
    for base, source in document.analysis.functions:
        if within is None:
            start, pieces = source.body_span.start, _pieces(source, server.encoding)
        elif within.start <= base + len(source.text) and base <= within.end:
            lines = _whole_lines(source, within.shifted(-base))
            start, pieces = lines.start, [_encoded(source, lines, server.encoding)]
        else:
            continue
        line = document.text.line_and_character(base + start)[0]
        for first, rest, last_line, line_count in pieces:
            if first:
                runs += [[line + first[0] - previous_line, *first[1:]], rest]
                previous_line = line + last_line
            line += line_count
    return runs


def _whole_lines(source: SourceMap, span: Span) -> Span:
    first, last = (line_around(source.text, max(offset, 0)) for offset in (span.start, span.end - 1))
    return Span(first.start, max(first.start, last.end))


def _pieces(source: SourceMap, encoding: str) -> list[_Piece]:
    """One for each block, kept for as long as its lines are the same. The first starts with the body."""
    if _pieces not in source.memo:
        body, text, pieces = source.body_span, source.text, []
        starts = [
            body.start,
            *(text.rfind("\n", 0, label) + 1 for label in source.places.starts[1:]),
            body.end,
        ]
        for block, (start, end) in zip(source.function.blocks, pairwise(starts), strict=False):
            lines = text[start:end]
            if block.memo.get(_pieces, ("",))[0] != lines:
                pause()
                block.memo[_pieces] = lines, _encoded(source, Span(start, end), encoding)
            pieces.append(block.memo[_pieces][1])
        source.memo[_pieces] = pieces
    known: list[_Piece] = source.memo[_pieces]
    return known


def _encoded(source: SourceMap, lines: Span, encoding: str) -> _Piece:
    text, data = Text.of(lines.of(source.text), encoding), []
    last_line = last_character = 0
    for span, kind, is_definition in highlights(source, lines):
        line, character = text.line_and_character(span.start - lines.start)
        step = character - last_character if line == last_line else character
        width = text.width(span.of(source.text))
        data += [line - last_line, step, width, _NUMBERS[kind], int(is_definition)]
        last_line, last_character = line, character
    return _Piece(data[:_FIELDS], data[_FIELDS:], last_line, text.line_and_character(len(text.string))[0])
