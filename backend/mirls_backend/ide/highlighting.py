"""What each word of a body is, for colouring."""

from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.ide.statement import opcode_word
from mirls_backend.source.map import SourceMap
from mirls_backend.source.words import Word, body_lines, words_of, written_words
from mirls_grammar.text import Span

_KINDS = {
    "VIRTUAL": "virtual-register",
    "PHYSICAL": "physical-register",
    "keyword": "keyword",
    **dict.fromkeys(("LABEL", "BLOCK", "IR_BLOCK"), "block"),
    **dict.fromkeys(("STACK_SLOT", "FIXED_SLOT", "CONSTANT", "JUMP_TABLE_INDEX"), "slot"),
    **dict.fromkeys(("GLOBAL", "EXTERNAL", "MC_SYMBOL", "IR_VALUE"), "symbol"),
    **dict.fromkeys(("SCALAR_TYPE", "POINTER_TYPE", "INTEGER_TYPE", "FLOAT_TYPE"), "type"),
    **dict.fromkeys(("INTEGER", "HEX", "FLOAT", "NAMED_FLOAT"), "number"),
    **dict.fromkeys(("STRING", "IR_CONSTANT"), "string"),
    **dict.fromkeys(("METADATA_ID", "METADATA_WORD"), "metadata"),
    **dict.fromkeys(("WORD", "SUBREGISTER_INDEX"), "name"),
}


class Highlight(NamedTuple):
    span: Span
    kind: str
    """In a body, `opcode` or one of the values of `_KINDS`."""
    is_definition: bool = False
    is_in_pattern: bool = False
    """It is part of a FileCheck line."""


def highlights(source: SourceMap, within: Span | None = None) -> Iterator[Highlight]:
    """In order, with spans relative to the function. None crosses a line's end."""
    for start, line in body_lines(source, within):
        words = words_of(line, start)
        opcode, written = opcode_word(words), written_words(words)
        previous: Word | None = None
        for word in words:
            kind = _KINDS.get(word.kind)
            if word is opcode:
                kind = "opcode"
            elif previous and previous.text == ":" and (word.kind == "WORD" or word.text == "_"):
                kind = "type"
            if kind:
                yield Highlight(word.span, kind, word.kind == "LABEL" or word in written)
            previous = word
