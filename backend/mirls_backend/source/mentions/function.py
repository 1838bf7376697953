"""The mentions in one function, with spans relative to it. The model tells which lines to look at."""

import re
from collections.abc import Iterable, Iterator, Mapping

from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions.header import header_mentions, header_mentions_near, header_mentions_of
from mirls_backend.source.mentions.line import mentions_in_line, mentions_in_word
from mirls_backend.source.mentions.symbols import Mention, Symbol
from mirls_backend.source.words import Word, block_text, body_lines
from mirls_grammar.text import Span


@analysis
def mentions(source: SourceMap) -> list[Mention]:
    """Those of the header and then those of the body, each in order. This alone lexes every line."""
    return [*header_mentions(source), *_in_lines(source, body_lines(source))]


def function_mention_at(source: SourceMap, offset: int) -> Mention | None:
    if source.body_span.start <= offset < source.body_span.end:
        near = _in_lines(source, body_lines(source, Span(offset, offset + 1)))
    else:
        last_line = body_lines(source, Span(offset, offset))
        near = iter([*header_mentions_near(source, offset), *_in_lines(source, last_line)])
    return next((mention for mention in near if mention.span.touches(offset)), None)


def function_mentions_of(source: SourceMap, symbol: Symbol) -> list[Mention]:
    """In the order of `mentions`."""
    places = {*_places_naming(source, symbol), *_doubtful_places(source)}
    lines = sorted({line for place in places for line in body_lines(source, place)})
    in_body = (mention for mention in _in_lines(source, lines) if mention.symbol == symbol)
    return [*header_mentions_of(source, symbol), *in_body]


def _in_lines(source: SourceMap, lines: Iterable[tuple[int, str]]) -> Iterator[Mention]:
    for start, line in lines:
        yield from mentions_in_line(line, start, source.function.name)


def _places_naming(source: SourceMap, symbol: Symbol) -> Iterator[Span]:
    if symbol.kind in ("@", "%ir"):
        return _places_spelling(source, symbol.name)
    starts = [*map(source.line_start, _instructions_naming(source.function, symbol))]
    if symbol.kind == "%bb":
        starts += _labels_and_lists_naming(source, int(symbol.name))
    return map(source.line_span, starts)


def _places_spelling(source: SourceMap, ir_name: str) -> Iterator[Span]:
    """The model drops some names of the IR, such as an intrinsic's and the `loop` of `%bb.3.loop`."""
    name = re.escape(ir_name)
    # A quoted name may be spelt with escapes.
    for likely in (rf'{name}(?<=[.@"]{name})(?![\w.$-])', r"\\"):
        yield from (
            Span(*found.span()) for found in re.compile(likely).finditer(source.text, *source.body_span)
        )


def _instructions_naming(function: Function, symbol: Symbol) -> list[Instruction]:
    if symbol.kind != "%":
        return [each for block in function.blocks for each in _referring_in(block).get(symbol, ())]
    virtual = function.virtuals.get(str(symbol))
    return [instruction for instruction, _ in virtual.definitions + virtual.uses] if virtual else []


@analysis
def _referring_in(block: Block) -> Mapping[Symbol, list[Instruction]]:
    found: dict[Symbol, list[Instruction]] = {}
    for instruction in block.instructions:
        for kind, text, _ in instruction.operation.references:
            for mention in mentions_in_word(Word(kind, text, 0), ""):
                found.setdefault(mention.symbol, []).append(instruction)
    return found


def _labels_and_lists_naming(source: SourceMap, number: int) -> Iterator[int]:
    for block in source.function.blocks:
        if block.number == number:
            yield source.line_start(block)
        if any(successor.number == number for successor in block.listed_successors or ()):
            yield from source.successor_lines(block)


def _doubtful_places(source: SourceMap) -> Iterator[Span]:
    """Where the model may lack a name that is written."""
    function, starts = source.function, source.places.starts
    broken = function.broken
    yield (
        Span(source.body_span.start, source.text.rfind("\n", 0, starts[0]) + 1)
        if starts
        else source.body_span
    )
    for block in {*broken.blocks, *broken.labels, *broken.successors, *broken.live_ins}:
        yield block_text(source, block)
