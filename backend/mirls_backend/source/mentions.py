"""Every place where a function names something that can be looked up."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mirls_backend.model import Function, analysis
from mirls_backend.readers.body.literals import number
from mirls_backend.readers.body.registers import virtual_name
from mirls_backend.source.map import SourceMap
from mirls_backend.source.words import Word, body_lines, words_of, written_words
from mirls_grammar.ir.words import unquote
from mirls_grammar.text import Span
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence

Access = Literal["declaration", "write", "read"]

NUMBERED_KINDS = ("%bb", "%stack", "%fixed-stack", "%const", "%jump-table")


class Symbol(NamedTuple):
    kind: str
    """How it starts: one of `NUMBERED_KINDS`, `%` for a virtual register, `%ir`, `@` or `!`."""
    name: str
    """The rest, such as `3`. A name from the IR that is all digits is kept in quotes."""
    scope: str = ""
    """For `%ir`, the IR function that has it."""

    def __str__(self) -> str:
        return f"{self.kind}{'.' if len(self.kind) > 1 else ''}{self.name}"


class Mention(NamedTuple):
    symbol: Symbol
    span: Span
    """With the sigil, where one is written."""
    name_span: Span
    """The part that a rename replaces."""
    access: Access = "read"

    def shifted(self, distance: int) -> "Mention":
        return self._replace(span=self.span.shifted(distance), name_span=self.name_span.shifted(distance))


_NUMBERED_TOKENS = {
    "LABEL": "%bb",
    "BLOCK": "%bb",
    "STACK_SLOT": "%stack",
    "FIXED_SLOT": "%fixed-stack",
    "CONSTANT": "%const",
    "JUMP_TABLE_INDEX": "%jump-table",
}
_DECLARED_BY_ID = {
    ("registers", "id"): "%",
    ("stack", "id"): "%stack",
    ("fixedStack", "id"): "%fixed-stack",
    ("constants", "id"): "%const",
    ("jumpTable", "entries", "id"): "%jump-table",
}
_NAMES_A_GLOBAL = (("name",), ("calledGlobals", "callee"))


def ir_name(written: str) -> str:
    name = unquote(written)
    return written if name.isdecimal() else name


@analysis
def mentions(source: SourceMap) -> list[Mention]:
    """Those of the header and then those of the body, each in order."""
    function = source.function
    found = list(_in_header(source, source.header, ())) if source.header else []
    for start, line in body_lines(source):
        found += _in_words(function, words_of(line, start))
    return found


def _in_words(function: Function, words: list[Word]) -> Iterator[Mention]:
    written = written_words(words)
    for index, word in enumerate(words):
        kind, text, start = word
        span = word.span
        if kind == "VIRTUAL":
            access: Access = "write" if word in written else "read"
            yield Mention(Symbol("%", virtual_name(text)[1:]), span, Span(start + 1, span.end), access)
        elif kind in _NUMBERED_TOKENS:
            yield from _numbered(function, word)
        elif kind == "GLOBAL":
            yield Mention(Symbol("@", ir_name(text[1:])), span, Span(start + 1, span.end))
        elif kind in ("IR_VALUE", "IR_BLOCK"):
            name = text.partition(".")[2]
            is_address = index >= 4 and words[index - 4].text == "blockaddress"
            scope = unquote(words[index - 2].text[1:]) if is_address else function.name
            yield Mention(Symbol("%ir", ir_name(name), scope), span, Span(span.end - len(name), span.end))
        elif kind == "METADATA_ID":
            yield Mention(Symbol("!", str(number(text[1:].strip()))), span, Span(start + 1, span.end))
        elif kind == "IR_CONSTANT":
            yield from _globals_in(function, text.strip("`"), start + 1)


def _globals_in(function: Function, ir: str, start: int) -> Iterator[Mention]:
    return _in_words(function, [word for word in words_of(ir, start) if word.kind == "GLOBAL"])


def _numbered(function: Function, word: Word) -> Iterator[Mention]:
    """`%bb.3.loop` names both a block and an IR block."""
    prefix, digits, *suffix = word.text.split(".", 2)
    start = word.start + len(prefix) + 1
    end = start + len(digits)
    symbol = Symbol(_NUMBERED_TOKENS[word.kind], str(number(digits)))
    access: Access = "declaration" if word.kind == "LABEL" else "read"
    yield Mention(symbol, Span(word.start, end), Span(start, end), access)
    if any(suffix):
        span = Span(end + 1, word.span.end)
        yield Mention(Symbol("%ir", suffix[0], function.name), span, span)


def _in_header(source: SourceMap, node: Node, path: tuple[str, ...]) -> Iterator[Mention]:
    if isinstance(node, Mapping):
        for key, value in node.entries:
            yield from _in_header(source, value, (*path, key.value))
    elif isinstance(node, Sequence):
        for item in node.items:
            yield from _in_header(source, item, path)
    elif isinstance(node, Scalar) and node.value:
        yield from _in_scalar(source, node, path)


def _in_scalar(source: SourceMap, scalar: Scalar, path: tuple[str, ...]) -> Iterator[Mention]:
    function = source.function
    value, span = scalar.value, scalar.value_span
    if path in _DECLARED_BY_ID:
        if value.isascii() and value.isdecimal():
            yield Mention(Symbol(_DECLARED_BY_ID[path], str(number(value))), span, span, "declaration")
    elif path in _NAMES_A_GLOBAL:
        yield Mention(Symbol("@", value), span, span, "declaration" if path == ("name",) else "read")
    elif path == ("stack", "name"):
        yield Mention(Symbol("%ir", value, function.name), span, span)
    elif path == ("constants", "value"):
        yield from _globals_in(function, span.of(source.text), span.start)
    elif value.startswith(("%", "!")):
        for mention in _in_words(function, words_of(span.of(source.text), span.start)):
            if path == ("machineMetadataNodes",) and mention.span.start == span.start:
                yield mention._replace(access="declaration")
            # A target's own keys count slots by their place in the frame, whatever their ids.
            elif path[0] != "machineFunctionInfo" or "stack" not in mention.symbol.kind:
                yield mention
