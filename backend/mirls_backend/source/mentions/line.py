"""The mentions in one line of a body, or in a value of the header that is spelt like one."""

from collections.abc import Iterator

from mirls_backend.readers.body.literals import number
from mirls_backend.readers.body.registers import virtual_name
from mirls_backend.source.mentions.symbols import Access, Mention, Symbol, ir_name
from mirls_backend.source.words import Word, words_of, written_words
from mirls_grammar.ir.words import unquote
from mirls_grammar.text import Span

_NUMBERED_TOKENS = {
    "LABEL": "%bb",
    "BLOCK": "%bb",
    "STACK_SLOT": "%stack",
    "FIXED_SLOT": "%fixed-stack",
    "CONSTANT": "%const",
    "JUMP_TABLE_INDEX": "%jump-table",
}


def mentions_in_line(line: str, start: int, function_name: str) -> Iterator[Mention]:
    """`start` is the line's own offset."""
    words = words_of(line, start)
    written = written_words(words)
    for index, word in enumerate(words):
        is_address = index >= 4 and words[index - 4].text == "blockaddress"
        found = mentions_in_word(word, unquote(words[index - 2].text[1:]) if is_address else function_name)
        yield from (mention._replace(access="write") for mention in found) if word in written else found


def mentions_in_word(word: Word, scope: str) -> Iterator[Mention]:
    """`scope` is the IR function whose names it uses."""
    kind, text, start = word
    span = word.span
    after_sigil = Span(start + 1, span.end)
    if kind == "VIRTUAL":
        yield Mention(Symbol("%", virtual_name(text)[1:]), span, after_sigil)
    elif kind in _NUMBERED_TOKENS:
        yield from _numbered(word, scope)
    elif kind == "GLOBAL":
        yield Mention(Symbol("@", ir_name(text[1:])), span, after_sigil)
    elif kind in ("IR_VALUE", "IR_BLOCK"):
        name = text.partition(".")[2]
        yield Mention(Symbol("%ir", ir_name(name), scope), span, Span(span.end - len(name), span.end))
    elif kind == "METADATA_ID":
        yield Mention(Symbol("!", str(number(text[1:].strip()))), span, after_sigil)
    elif kind == "IR_CONSTANT":
        yield from globals_in(text.strip("`"), start + 1)


def globals_in(ir_constant: str, start: int) -> Iterator[Mention]:
    for word in words_of(ir_constant, start):
        if word.kind == "GLOBAL":
            yield from mentions_in_word(word, "")


def _numbered(word: Word, scope: str) -> Iterator[Mention]:
    """`%bb.3.loop` names both a block and an IR block."""
    prefix, digits, *suffix = word.text.split(".", 2)
    start = word.start + len(prefix) + 1
    end = start + len(digits)
    symbol = Symbol(_NUMBERED_TOKENS[word.kind], str(number(digits)))
    access: Access = "declaration" if word.kind == "LABEL" else "read"
    yield Mention(symbol, Span(word.start, end), Span(start, end), access)
    if any(suffix):
        span = Span(end + 1, word.span.end)
        yield Mention(Symbol("%ir", suffix[0], scope), span, span)
