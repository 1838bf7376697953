"""From a name to its definitions and its other mentions. Spans here are in the file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.cursor import Cursor, cursor_at
from mirls_backend.ide.reaching import Touch, readers, writers
from mirls_backend.source.ir_mentions import ir_mentions_of, ir_mentions_on
from mirls_backend.source.mentions import Access, Mention, Symbol, mentions
from mirls_backend.tables import Register
from mirls_grammar.ir.module import IrModule
from mirls_grammar.text import Span, line_around

_FILE_WIDE_KINDS = ("@", "!", "%ir")


class Occurrence(NamedTuple):
    span: Span
    access: Access


def mention_at(analysis: CheckedFile, offset: int) -> Mention | None:
    if placed := analysis.function_at(offset):
        base, candidates = placed.offset, mentions(placed.source)
    else:
        base, module = _ir_at(analysis, offset)
        if module is None or not 0 <= offset - base < len(module.text):
            return None
        candidates = list(ir_mentions_on(module, line_around(module.text, offset - base)))
    return next((m.shifted(base) for m in candidates if m.span.touches(offset - base)), None)


def mentions_of(analysis: CheckedFile, symbol: Symbol, offset: int) -> Iterator[Mention]:
    """In order. `offset` is in the function that has the symbol, unless the whole file shares it."""
    own = analysis.function_at(offset)
    is_local = symbol.kind not in _FILE_WIDE_KINDS or (
        symbol.kind == "!" and own is not None and int(symbol.name) in own.function.header.metadata
    )
    if is_local:
        if own:
            yield from (m.shifted(own.offset) for m in mentions(own.source) if m.symbol == symbol)
        return
    ir_offset, module = _ir_at(analysis, offset)
    if module:
        yield from (mention.shifted(ir_offset) for mention in ir_mentions_of(module, symbol))
    needle, part = symbol.scope or symbol.name, analysis.part_at(offset).span
    likely = re.compile(rf'{re.escape(needle)}(?![\w.$-])|@"[^"]*\\')
    for base, source in analysis.functions:
        if part.start <= base < part.end and (likely.search(source.text) or source.function.name == needle):
            yield from (mention.shifted(base) for mention in mentions(source) if mention.symbol == symbol)


def _ir_at(analysis: CheckedFile, offset: int) -> tuple[int, IrModule | None]:
    """Where the IR for this part of the file starts, and the IR."""
    part = analysis.part_at(offset)
    return (analysis.text.find(part.module.text, part.span.start) if part.module else 0), part.module


def occurrences(analysis: CheckedFile, offset: int) -> list[Occurrence]:
    """For a physical register: the definitions that reach it, and the uses that they reach."""
    if mention := mention_at(analysis, offset):
        return [Occurrence(m.span, m.access) for m in mentions_of(analysis, mention.symbol, offset)]
    cursor = cursor_at(analysis, offset)
    if cursor is None or cursor.word is None or physical_at(cursor) is None:
        return []
    writes = writes_at(cursor)
    accesses: dict[Span, Access] = {cursor.word.span: "read"}
    for write in writes:
        accesses.update((read.span(cursor.source), "read") for read in readers(cursor.function, write))
    accesses.update((write.span(cursor.source), "write") for write in writes)
    return sorted(Occurrence(cursor.placed(span), access) for span, access in accesses.items())


def definitions(analysis: CheckedFile, offset: int) -> list[Span]:
    """What writes a register, and otherwise what declares the name."""
    found = occurrences(analysis, offset)
    written = [span for span, access in found if access == "write"]
    return written or [span for span, access in found if access == "declaration"]


def physical_at(cursor: Cursor) -> Register | None:
    word = cursor.word
    return cursor.tables.register(word.text[1:]) if word and word.kind == "PHYSICAL" else None


def writes_at(cursor: Cursor) -> list[Touch]:
    """The definitions of the physical register's value under the cursor."""
    register, block = physical_at(cursor), cursor.source.block_at(cursor.offset)
    if register is None or block is None:
        return []
    instruction, index = cursor.instruction, cursor.operand_index
    operand = instruction.register(index) if instruction and index is not None else None
    if index is not None and operand and operand.is_def:
        return [Touch(block, instruction, index, register.units)]
    if operand and operand.is_undef:
        return []
    return writers(cursor.function, instruction or block, register)
