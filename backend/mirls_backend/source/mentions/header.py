"""The mentions in a function's YAML keys."""

from collections.abc import Callable, Iterator

from mirls_backend.model import analysis
from mirls_backend.readers.header.schema.scalars import parse_integer
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions.line import globals_in, mentions_in_line
from mirls_backend.source.mentions.symbols import Mention, Symbol
from mirls_grammar.text import Span
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence
from mirls_grammar.yaml.rows import NumberedRows

_Row = tuple[int, str, str]
_RowFilter = Callable[[list[_Row]], list[_Row]]
"""Picks the entries of `registers:` that are worth reading: a large function has thousands."""

_DECLARED_BY_ID = {
    ("registers", "id"): "%",
    ("stack", "id"): "%stack",
    ("fixedStack", "id"): "%fixed-stack",
    ("constants", "id"): "%const",
    ("jumpTable", "entries", "id"): "%jump-table",
}
_NAMES_A_GLOBAL = (("name",), ("calledGlobals", "callee"))


def header_mentions(source: SourceMap) -> Iterator[Mention]:
    return _in_node(source, source.header, (), list)


def header_mentions_of(source: SourceMap, symbol: Symbol) -> list[Mention]:
    def likely(rows: list[_Row]) -> list[_Row]:
        return [row for row in rows if row[1] == symbol.name or _has_sigil(row[2])]

    found = _in_node(source, source.header, (), likely) if symbol.kind == "%" else _beside_registers(source)
    return [mention for mention in found if mention.symbol == symbol]


@analysis
def _beside_registers(source: SourceMap) -> list[Mention]:
    """All but most of those of registers. Kept, since a global is sought in every function."""
    return [*_in_node(source, source.header, (), lambda rows: [row for row in rows if _has_sigil(row[2])])]


def header_mentions_near(source: SourceMap, offset: int) -> Iterator[Mention]:
    def nearest(rows: list[_Row]) -> list[_Row]:
        return [row for row in rows if row[0] <= offset][-1:]

    return _in_node(source, source.header, (), nearest)


def _has_sigil(text: str) -> bool:
    return "%" in text or "!" in text


def _in_node(source: SourceMap, node: Node, path: tuple[str, ...], pick: _RowFilter) -> Iterator[Mention]:
    if isinstance(node, Mapping):
        for key, value in node.entries:
            yield from _in_node(source, value, (*path, key.value), pick)
    elif isinstance(node, NumberedRows) and path == ("registers",):
        for start, digits, rest in pick(node.rows):
            if _has_sigil(rest):
                yield from _in_node(source, node.item(start), path, pick)
            else:
                span = Span(start, start + len(digits))
                yield Mention(Symbol("%", digits), span, span, "declaration")
    elif isinstance(node, Sequence):
        for item in node.items:
            yield from _in_node(source, item, path, pick)
    elif isinstance(node, Scalar) and node.value:
        yield from _in_scalar(source, node, path)


def _in_scalar(source: SourceMap, scalar: Scalar, path: tuple[str, ...]) -> Iterator[Mention]:
    function = source.function
    value, span = scalar.value, scalar.value_span
    if path in _DECLARED_BY_ID:
        if (number := parse_integer(value)) is not None:
            yield Mention(Symbol(_DECLARED_BY_ID[path], str(number)), span, span, "declaration")
    elif path in _NAMES_A_GLOBAL:
        yield Mention(Symbol("@", value), span, span, "declaration" if path == ("name",) else "read")
    elif path == ("stack", "name"):
        yield Mention(Symbol("%ir", value, function.name), span, span)
    elif path == ("constants", "value"):
        yield from globals_in(span.of(source.text), span.start)
    elif value.startswith(("%", "!")):
        for mention in mentions_in_line(span.of(source.text), span.start, function.name):
            if path == ("machineMetadataNodes",) and mention.span.start == span.start:
                yield mention._replace(access="declaration")
            # A target's own keys count slots by their place in the frame, whatever their ids.
            elif path[0] != "machineFunctionInfo" or "stack" not in mention.symbol.kind:
                yield mention
