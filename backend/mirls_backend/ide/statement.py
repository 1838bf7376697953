"""What a half-typed instruction line has so far, and which operand comes next."""

from typing import NamedTuple

from mirls_backend.ide.cursor import Cursor
from mirls_backend.source.words import Word
from mirls_backend.tables import Opcode
from mirls_grammar.body import span_of
from mirls_grammar.body.partial import PartialLine
from mirls_grammar.body.roles import roles_of


class Call(NamedTuple):
    opcode: Opcode
    position: int | None
    """The index of the operand at the cursor; None on the opcode, and among the memory operands."""


def opcode_word(words: list[Word]) -> Word | None:
    index = roles_of([word.text for word in words]).opcode
    return None if index is None else words[index]


def call_at(cursor: Cursor) -> Call | None:
    line = PartialLine(cursor.line.of(cursor.source.text).rstrip() if cursor.is_in_body else "")
    name, column = line.opcode, cursor.offset - cursor.line.start
    opcode = cursor.tables.opcode(name) if name else None
    if name is None or opcode is None:
        return None
    return Call(opcode, None if span_of(name).touches(column) else line.position_at(column))
