"""From a name to its definitions and its other mentions. Spans here are in the file."""

from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.cursor import Cursor, cursor_at
from mirls_backend.ide.reaching import Touch, readers, writers
from mirls_backend.source.mentions import Access, mention_at, mentions_of
from mirls_backend.source.mentions.checks import spellings_of, spelt_at
from mirls_backend.tables import Register
from mirls_grammar.text import Span


class Occurrence(NamedTuple):
    span: Span
    access: Access


def occurrences(analysis: CheckedFile, offset: int) -> list[Occurrence]:
    """For a physical register: the definitions that reach it, and the uses that they reach."""
    if spelt := spelt_at(analysis, offset):
        offset = spelt[1]
    if mention := mention_at(analysis, offset):
        found = [Occurrence(m.span, m.access) for m in mentions_of(analysis, mention.symbol, offset)]
        in_checks = spellings_of(analysis, mention.symbol, offset)
        return found + [Occurrence(each.span, "read") for each in in_checks if each.is_certain]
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
    return defining(occurrences(analysis, offset))


def defining(found: list[Occurrence]) -> list[Span]:
    """What writes a register, and otherwise what declares the name."""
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
