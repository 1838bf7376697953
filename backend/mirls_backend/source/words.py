"""The tokens of a body's lines, half-typed ones included."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.model import Block
from mirls_backend.source.map import SourceMap
from mirls_grammar.body.roles import NAMED_TOKENS, roles_of
from mirls_grammar.body.scanner import UNKNOWN, scan
from mirls_grammar.text import Span, line_around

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
        Word(_kind(token.type, token), str(token), start + token.start_pos)
        for token in scan(line)
        if token.type != UNKNOWN
    ]


def written_words(words: list[Word]) -> list[Word]:
    """The registers that a line defines. One that stands alone, as in a header, is only named."""
    texts = [word.text for word in words]
    roles = roles_of(texts)
    return [words[index] for index in roles.written] if roles.opcode is not None or "=" in texts else []


def body_lines(source: SourceMap, within: Span | None = None) -> Iterator[tuple[int, str]]:
    """Each line that is more than a comment: the offset of its first word, and its text from there.

    With `within`, only the lines that overlap it, each of them whole.
    """
    text, (start, end) = source.text, source.body_span
    if within:
        start = max(start, line_around(text, max(within.start, 0)).start)
        end = min(end, line_around(text, max(within.end - 1, 0)).end)
    for line in _LINE.finditer(text, start, end):
        yield line.start(1), line[1]


def block_text(source: SourceMap, block: Block) -> Span:
    """From its label up to the line of the next."""
    following = source.function.block_after(block)
    end = source.text.rfind("\n", 0, source.line_start(following)) + 1 if following else source.body_span.end
    return Span(source.line_start(block), end)


def _kind(token_type: str, text: str) -> str:
    if token_type in NAMED_TOKENS:
        return token_type
    return "keyword" if text[-1].isalnum() or text == "_" else "punctuation"
