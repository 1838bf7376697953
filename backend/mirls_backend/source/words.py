"""The tokens of a body's lines, half-typed ones included."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mirls_backend.model import Function
from mirls_grammar.body import span_of, tokens_of
from mirls_grammar.text import Span

# Cutting a line where no token can be cut lets the lexer run once for each distinct piece, and go on
# after a character that it refuses.
_PIECE = re.compile(r'(?:"[^"]*"|`[^`]*`|/\*.*?\*/|<mcsymbol |![ \t]+(?=\d)|[^\s;])+|;.*')
_LINE = re.compile(r"^[ \t]*+([^;#\r\n][^\r\n]*)", re.MULTILINE)


class Word(NamedTuple):
    kind: str
    """A token's name in tokens.lark; `keyword` or `punctuation` for what body.lark spells out."""
    text: str
    start: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))


def words_of(line: str, start: int = 0) -> list[Word]:
    """`start` is the line's own offset."""
    return [
        Word(kind, text, start + piece.start() + offset)
        for piece in _PIECE.finditer(line)
        for kind, text, offset in _lex(piece[0])
    ]


def written_words(words: list[Word]) -> list[Word]:
    """The registers that a line defines."""
    results_end = next((word.start for word in words if word.text == "="), -1)
    written, is_def = [], False
    for word in words:
        if word.kind in ("VIRTUAL", "PHYSICAL") and (is_def or word.start < results_end):
            written.append(word)
        is_def = word.kind == "keyword" and (is_def or word.text in ("def", "implicit-def"))
    return written


def body_lines(function: Function) -> Iterator[tuple[int, str]]:
    """Each line that is more than a comment: the offset of its first word, and its text from there."""
    for line in _LINE.finditer(function.text, *function.body_span):
        yield line.start(1), line[1]


@lru_cache(maxsize=16384)
def _lex(piece: str) -> tuple[Word, ...]:
    return tuple(Word(_kind(t.type, t), str(t), span_of(t).start) for t in tokens_of(piece))


def _kind(token_type: str, text: str) -> str:
    if token_type in _NAMED_TOKENS:
        return token_type
    return "keyword" if text[-1].isalnum() or text == "_" else "punctuation"


_NAMED_TOKENS = frozenset((
    "WORD", "STRING", "INTEGER", "HEX", "FLOAT", "SCALAR_TYPE", "POINTER_TYPE", "INTEGER_TYPE", "PHYSICAL",
    "VIRTUAL", "LABEL", "BLOCK", "STACK_SLOT", "FIXED_SLOT", "CONSTANT", "JUMP_TABLE_INDEX",
    "SUBREGISTER_INDEX", "IR_BLOCK", "IR_VALUE", "GLOBAL", "EXTERNAL", "MC_SYMBOL", "IR_CONSTANT",
    "METADATA_ID", "METADATA_WORD", "FLOAT_TYPE", "NAMED_FLOAT",
))  # fmt: skip
