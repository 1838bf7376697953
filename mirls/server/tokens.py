"""Semantic tokens. Each block's are worked out once, and an edit sends only those that changed."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple
from uuid import uuid4
from weakref import WeakKeyDictionary

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls.server.documents import Document
from mirls.server.interruption import pause
from mirls.server.text import Text
from mirls_backend.engine import CheckedFile
from mirls_backend.ide.harness.highlighting import Passage, Passages, harness_highlights
from mirls_backend.ide.highlighting import Highlight, highlights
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
    "directive": "keyword",
    "tool": "function",
    "flag": "parameter",
    "substitution": "macro",
    "operator": "operator",
    "regex": "regexp",
    "check-variable": "typeParameter",
    "comment": "comment",
}
_LEGEND = types.SemanticTokensLegend([*dict.fromkeys(_TYPES.values())], ["definition", "documentation"])
_NUMBERS = {kind: _LEGEND.token_types.index(name) for kind, name in _TYPES.items()}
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


class _Stretch(NamedTuple):
    """A block, or what lies between bodies. It is of whole lines."""

    span: Span
    source: SourceMap | None = None
    """Of the function, for a block."""
    base: int = 0


_known: WeakKeyDictionary[Document, dict[tuple[Passage, bool], _Piece]] = WeakKeyDictionary()


def _runs(server: Server, document: Document, within: Span | None = None) -> list[list[int]]:
    """Two for each piece: its first token, which counts lines from the piece before, and the rest."""
    analysis = document.analysis
    start, end = _whole_lines(analysis.text, within) if within else (0, len(analysis.text))
    passages, known, kept = Passages(analysis), _known.setdefault(document, {}), {}
    runs, line, previous_line = [], document.text.line_and_character(start)[0], 0
    for stretch in _stretches(analysis, start, end):
        key = passages.at(stretch.span), stretch.source is None
        if (piece := known.get(key)) is None:
            pause()
            piece = known[key] = _encoded(key[0].text, _highlights(key[0], stretch), server.encoding)
        first, rest, last_line, line_count = kept[key] = piece
        if first:
            runs += [[line + first[0] - previous_line, *first[1:]], rest]
            previous_line = line + last_line
        line += line_count
    if within is None:
        _known[document] = kept
    return runs


def _whole_lines(text: str, span: Span) -> Span:
    first, last = (line_around(text, max(offset, 0)) for offset in (span.start, span.end - 1))
    return Span(first.start, max(first.start, last.end))


def _stretches(analysis: CheckedFile, start: int, end: int) -> Iterator[_Stretch]:
    done = start
    for base, source in analysis.functions:
        text, body = source.text, source.body_span
        if body.start >= body.end or base + body.end <= start or end <= base + body.start:
            continue
        labels = (text.rfind("\n", 0, label) + 1 for label in (body.start, *source.places.starts[1:]))
        for first, last in pairwise([*labels, line_around(text, body.end - 1).end]):
            first, last = max(base + first, done), min(base + last, end)
            if first < last:
                if done < first:
                    yield _Stretch(Span(done, first))
                yield _Stretch(Span(first, last), source, base)
                done = last
    yield _Stretch(Span(done, end))


def _highlights(passage: Passage, stretch: _Stretch) -> list[Highlight]:
    """In order, with spans in the passage."""
    span, source, base = stretch
    in_body = highlights(source, span.shifted(-base)) if source else ()
    shifted = (Highlight(at.shifted(base - span.start), kind, defines) for at, kind, defines, _ in in_body)
    return sorted([*shifted, *harness_highlights(passage)])


def _encoded(lines: str, found: list[Highlight], encoding: str) -> _Piece:
    text, data = Text.of(lines, encoding), []
    last_line = last_character = done = 0
    for span, kind, is_definition, is_in_pattern in found:
        # lit and FileCheck find their words anywhere in a line, even in code or in each other's.
        if span.start < done:
            continue
        line, character = text.line_and_character(span.start)
        step = character - last_character if line == last_line else character
        modifiers = is_definition | is_in_pattern << 1
        data += [line - last_line, step, text.width(span.of(lines)), _NUMBERS[kind], modifiers]
        last_line, last_character, done = line, character, span.end
    return _Piece(data[:_FIELDS], data[_FIELDS:], last_line, text.line_and_character(len(lines))[0])
