"""The mentions in a whole file, with spans in the file."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from mirls_backend.model import analysis
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions.function import function_mention_at, function_mentions_of
from mirls_backend.source.mentions.ir import ir_mentions_of, ir_mentions_on
from mirls_backend.source.mentions.symbols import Mention, Symbol
from mirls_grammar.ir.module import IrModule
from mirls_grammar.text import Span, line_around

_FILE_WIDE_KINDS = ("@", "!", "%ir")


class _Part(Protocol):
    @property
    def span(self) -> Span: ...

    @property
    def module(self) -> IrModule | None: ...


class IndexedFile(Protocol):
    """What the index needs of the engine's `CheckedFile`. Each function comes with its offset."""

    @property
    def text(self) -> str: ...

    @property
    def functions(self) -> Sequence[tuple[int, SourceMap]]: ...

    def function_at(self, offset: int) -> tuple[int, SourceMap] | None: ...

    def part_at(self, offset: int) -> _Part: ...

    def position(self, offset: int) -> tuple[int, int]: ...


def mention_at(file: IndexedFile, offset: int) -> Mention | None:
    if placed := file.function_at(offset):
        base, source = placed
        mention = function_mention_at(source, offset - base)
        return mention and mention.shifted(base)
    base, module = _ir_at(file, offset)
    if module is None or not 0 <= offset - base < len(module.text):
        return None
    on_line = ir_mentions_on(module, line_around(module.text, offset - base))
    return next((mention.shifted(base) for mention in on_line if mention.span.touches(offset - base)), None)


def mentions_of(file: IndexedFile, symbol: Symbol, offset: int) -> Iterator[Mention]:
    """In order. `offset` is in the function that has the symbol, unless the whole file shares it."""
    own = file.function_at(offset)
    if symbol.kind not in _FILE_WIDE_KINDS or (own and _is_machine_metadata(own[1], symbol)):
        functions = [own] if own else []
    else:
        ir_offset, module = _ir_at(file, offset)
        if module:
            yield from (mention.shifted(ir_offset) for mention in ir_mentions_of(module, symbol))
        part = file.part_at(offset).span
        functions = [
            (base, source)
            for base, source in file.functions
            if part.start <= base < part.end and _may_see(source, symbol)
        ]
    for base, source in functions:
        yield from (mention.shifted(base) for mention in function_mentions_of(source, symbol))


def _may_see(source: SourceMap, symbol: Symbol) -> bool:
    return symbol.scope in ("", source.function.name) or _takes_block_addresses(source)


@analysis
def _takes_block_addresses(source: SourceMap) -> bool:
    return "blockaddress" in source.text


def _is_machine_metadata(source: SourceMap, symbol: Symbol) -> bool:
    return symbol.kind == "!" and int(symbol.name) in source.function.header.metadata


def _ir_at(file: IndexedFile, offset: int) -> tuple[int, IrModule | None]:
    """Where the IR for this part of the file starts, and the IR."""
    part = file.part_at(offset)
    return (file.text.find(part.module.text, part.span.start) if part.module else 0), part.module
