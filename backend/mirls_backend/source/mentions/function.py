"""The mentions in one function, with spans relative to it. The model tells which lines to look at."""

from collections.abc import Iterable, Iterator, Mapping

from mirls_backend.model import Block, Instruction, analysis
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
    function = source.function
    if symbol.kind == "%":
        virtual = function.virtuals.get(str(symbol))
        sites = virtual.definitions + virtual.uses if virtual else []
        yield from (source.line_span(source.line_start(instruction)) for instruction, _ in sites)
        return
    anywhere = symbol._replace(scope="")
    for block in function.blocks:
        for instruction in _referring_in(block).get(anywhere, ()):
            yield source.line_span(source.line_start(instruction))
    if symbol.kind in ("%bb", "%ir"):
        yield from map(source.line_span, _labels_and_lists_naming(source, symbol))


@analysis
def _referring_in(block: Block) -> Mapping[Symbol, list[Instruction]]:
    """The symbols have no scope, since a block does not know its function."""
    found: dict[Symbol, list[Instruction]] = {}
    for instruction in block.instructions:
        for kind, text, _ in instruction.operation.references:
            for mention in mentions_in_word(Word(kind, text, 0), ""):
                found.setdefault(mention.symbol, []).append(instruction)
    return found


def _labels_and_lists_naming(source: SourceMap, symbol: Symbol) -> Iterator[int]:
    blocks = source.function.blocks
    if symbol.kind == "%bb":
        named = [block for block in blocks if str(block.number) == symbol.name]
    else:
        named = [block for block in blocks if block.name == symbol.name or _refers_to_ir(block)]
    yield from map(source.line_start, named)
    numbers = {block.number for block in named}
    for block in blocks:
        if any(successor.number in numbers for successor in block.listed_successors or ()):
            yield from source.successor_lines(block)


def _refers_to_ir(block: Block) -> bool:
    return any(value.startswith("%ir") for value in block.attributes.values())


def _doubtful_places(source: SourceMap) -> Iterator[Span]:
    """Where the model may lack a name that is written."""
    function, starts = source.function, source.places.starts
    broken = function.broken
    yield Span(source.body_span.start, starts[0] if starts else source.body_span.end)
    for block in {*broken.blocks, *broken.labels, *broken.successors, *broken.live_ins}:
        yield block_text(source, block)
