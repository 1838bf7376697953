"""Lists of lines that differ in little but their `id`, which are most of a large function's header."""

import re

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.yaml.flow import FlowReader
from mirls_grammar.yaml.nodes import Mapping, Node, Sequence

_ROW = lazy_pattern(r"- \{ id: (0|[1-9][0-9]{0,8})(.*\})\r?\n( *+)")
_REST = lazy_pattern(r"(?>(?:, [a-z-]++: (?:\w++|'[^'\n]*+'|\[ {0,2}\]))*) \}", re.ASCII)
_BEFORE_ID = len("{ id: ")
_ID_IN_ROW = len("- { id: ")


class NumberedRows(Sequence):
    """A list of `{ id: N, ... }` lines whose nodes are made on demand.

    Each of `rows` is the offset of an id, its digits, and the rest of its mapping as written. A caller
    that has seen that rest before needs no nodes.
    """

    def __init__(self, text: str, start: int, rows: list[tuple[int, str, str]]) -> None:
        id_start, digits, rest = rows[-1]
        super().__init__(start, id_start + len(digits) + len(rest), [])
        self.rows = rows
        self._text = text

    def item(self, id_start: int) -> Mapping:
        return FlowReader(self._text, id_start - _BEFORE_ID).read_flow_mapping(0, 0)

    @property
    def items(self) -> list[Node]:
        if not self._items:
            self._items = [self.item(id_start) for id_start, _, _ in self.rows]
        return self._items


def read_rows(text: str, start: int, indent: int, parent_indent: int) -> NumberedRows | None:
    """The list at `start`, if the whole of it has this shape."""
    rows = []
    position, column, match = start, indent, _ROW.match
    while column == indent and (row := match(text, position)):
        digits, rest, next_indentation = row.groups()
        rows.append((position + _ID_IN_ROW, digits, rest))
        position, column = row.end(), len(next_indentation)
    is_whole = rows and column <= parent_indent and text[position : position + 1].isalpha()
    is_plain = is_whole and all(map(_REST.fullmatch, {rest for _, _, rest in rows}))
    return NumberedRows(text, start, rows) if is_plain else None
