"""What a half-typed instruction line has so far, and which operand comes next."""

from typing import NamedTuple

from mirls_backend.ide.cursor import Cursor
from mirls_backend.source.words import Word
from mirls_backend.tables import Opcode


class Call(NamedTuple):
    opcode: Opcode
    position: int | None
    """The index of the operand at the cursor; None on the opcode, and among the memory operands."""


def opcode_word(words: list[Word]) -> Word | None:
    """The first name that is no part of a register, a type, a label or a list."""
    depth = 0
    for place, word in enumerate(words):
        depth += (word.text == "(") - (word.text == ")")
        is_suffix = (
            place > 0 and words[place - 1].text in (".", ":") and words[place - 1].span.end == word.start
        )
        # A snippet has a word in the place of each result.
        is_result = place + 1 < len(words) and words[place + 1].text in ("=", ",")
        if word.kind == "WORD" and depth == 0 and not is_suffix and not is_result:
            return word
    return None


def call_at(cursor: Cursor) -> Call | None:
    name = opcode_word(cursor.words)
    opcode = cursor.tables.opcode(name.text) if name else None
    if name is None or opcode is None:
        return None
    commas = depth = 0
    for word in cursor.words:
        if word.span.end > cursor.offset:
            break
        depth += (word.text == "(") - (word.text == ")")
        commas += depth == 0 and word.text in (",", "=")
        if word.text == "::":
            return Call(opcode, None)
    return Call(opcode, None if name.span.touches(cursor.offset) else commas)
