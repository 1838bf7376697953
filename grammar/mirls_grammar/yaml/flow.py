"""Mappings in braces and lists in brackets."""

import re

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, SyntaxProblem
from mirls_grammar.yaml.nodes import Mapping, Node, Null, Scalar, Sequence
from mirls_grammar.yaml.scalars import ScalarReader, end_of

MAX_DEPTH = 64

# An entry as llc prints it. Anything else takes the general route.
_COMMON_ENTRY = lazy_pattern(
    r"[ \r\n]*+([A-Za-z][\w-]*+): ++(?:([\w$-][\w$.-]*+)(?<!-)|'([^'\n]*+)'|(\[ *+\])) *+([,}])"
)
_COMMON_ITEM = lazy_pattern(r" *+'([^'\n]*+)' *+(?:,|(?=\]))")
_PROPERTIES = lazy_pattern(r"(?>(?:(?:![^ \t\r\n]*+|&[^ \t\r\n\[\]{},:]++)[ \t]*+)*)")
_BLOCK_LINE = lazy_pattern(r"-[ \t]|[\w-]+:(?:\s|\Z)")


class NestedTooDeeply(Exception):
    def __init__(self, offset: int) -> None:
        message = f"lists and mappings are nested more than {MAX_DEPTH} deep"
        self.problem = SyntaxProblem(Span(offset, offset + 1), message, "limit")


def common_entry(match: re.Match[str]) -> tuple[Scalar, Node]:
    """Group 1 is the key. Its value is group 2 if plain, 3 if quoted, or 4 if an empty list."""
    key, plain, quoted = match.group(1, 2, 3)
    value: Node
    if plain:
        start, end = match.span(2)
        value = Scalar(start, end, plain, start)
    elif quoted is not None:
        start, end = match.span(3)
        value = Scalar(start - 1, end + 1, quoted, start)
    else:
        value = Sequence(*match.span(4), [])
    key_start, key_end = match.span(1)
    return Scalar(key_start, key_end, key, key_start), value


class FlowReader(ScalarReader):
    def skip_properties(self) -> bool:
        """Tags and anchors mean nothing to llc."""
        start = self.position
        self.position = end_of(_PROPERTIES, self.text, start)
        return self.position > start

    def read_flow_mapping(self, indent: int, depth: int) -> Mapping:
        text, start = self.text, self.position
        entries: list[tuple[Scalar, Node]] = []
        position = start + 1
        while entry := _COMMON_ENTRY.match(text, position):
            entries.append(common_entry(entry))
            position = entry.end()
            if entry[5] == "}":
                self.position = position
                return Mapping(start, position, entries)
        self.position = position
        self._read_other_entries(start, entries, indent, depth)
        return Mapping(start, self.position, entries)

    def _read_other_entries(
        self, start: int, entries: list[tuple[Scalar, Node]], indent: int, depth: int
    ) -> None:
        previous: Node | None = None
        while self._has_more(start, "}", indent):
            first = self.peek()
            if first == ",":
                self.position += 1
                previous = None
                continue
            key = self._read_flow_node(indent, depth)
            if not isinstance(key, Scalar):
                self.position = max(self.position, key.start + 1)
                self.report(key.start, self.position, "expected a key")
                continue
            if previous and not self._may_omit_comma(start, previous, key):
                self.report(key.start, key.end, "a `,` is missing before this key")
            previous = self._read_flow_value(key, indent, depth)
            entries.append((key, previous))

    def _may_omit_comma(self, start: int, previous: Node, key: Scalar) -> bool:
        """llc overlooks it after a quote or a bracket, once past the line of the `{`."""
        return self.text[previous.end - 1] in "'\"]}" and self.text.find("\n", start, key.start) >= 0

    def _read_flow_value(self, key: Scalar, indent: int, depth: int) -> Node:
        self.skip_gap()
        if self.peek() != ":":
            self.position = key.end
            return self.value_without_colon(key)
        after_colon = self.position = self.position + 1
        if not self._has_more_on_own_lines(indent):
            return Null(after_colon, after_colon)
        value = self._read_flow_node(indent, depth)
        if self.peek() == ":" and isinstance(value, Scalar):
            word = value.start + value.value.rfind(" ") + 1
            self.report(word, value.end, "a `,` is missing before this key")
            if value.start < word < value.end:
                self.position = word
                return Scalar(value.start, word - 1, self.text[value.start : word].rstrip(), value.start)
        return value

    def value_without_colon(self, key: Scalar) -> Node:
        """llc takes a lone word for a key with no value. `key:value` is reported, then split."""
        name, colon, value = key.value.partition(":")
        if not (colon and value and key.start == key.value_start and re.fullmatch(r"[\w-]+", name)):
            return Null(key.end, key.end)
        value_start, value_end = key.start + len(name) + 1, key.end
        self.report(value_start - 1, value_start, "a space must follow the `:` of a key", "missing-space")
        key.value, key.end = name, value_start - 1
        return Scalar(value_start, value_end, value, value_start)

    def read_flow_sequence(self, indent: int, depth: int) -> Sequence:
        start = self.position
        self.position += 1
        items: list[Node] = []
        while quoted := _COMMON_ITEM.match(self.text, self.position):
            first, last = quoted.span(1)
            items.append(Scalar(first - 1, last + 1, quoted[1], first))
            self.position = quoted.end()
        needs_comma = False
        while self._has_more(start, "]", indent):
            if self.peek() == ",":
                self.position += 1
                needs_comma = False
                continue
            item = self._read_flow_node(indent, depth)
            if isinstance(item, Scalar) and self.peek() == ":":
                value = self._read_flow_value(item, indent, depth)
                item = Mapping(item.start, value.end, [(item, value)])
            if self.position == item.start:
                self.position += 1
                self.report(item.start, self.position, "expected a value")
                continue
            if needs_comma:
                self.report(item.start, item.end, "a `,` is missing before this item")
            items.append(item)
            needs_comma = True
        return Sequence(start, self.position, items)

    def _read_flow_node(self, indent: int, depth: int) -> Node:
        start = self.position
        if depth > MAX_DEPTH:
            raise NestedTooDeeply(start)
        if self.skip_properties():
            self.skip_gap()
        first = self.peek()
        if first == "{":
            return self.read_flow_mapping(indent, depth + 1)
        if first == "[":
            return self.read_flow_sequence(indent, depth + 1)
        if first in ("", ",", "]", "}"):
            return Null(start, self.position)
        if self.at_indicator("-"):
            return self._read_dashed_items(indent, depth + 1)
        scalar = self.read_scalar(indent, in_flow=True)
        return scalar if scalar.end > scalar.start else Null(start, self.position)

    def _read_dashed_items(self, indent: int, depth: int) -> Sequence:
        """LLVM allows `- item` inside braces and brackets."""
        start = end = self.position
        items = []
        while self.at_indicator("-"):
            self.position += 1
            self.skip_gap()
            items.append(self._read_flow_node(indent, depth))
            end = self.position
            self.skip_gap()
        self.position = end
        return Sequence(start, end, items)

    def _has_more(self, start: int, closer: str, indent: int) -> bool:
        """Moves to the next thing in the collection opened at `start`, or past its end."""
        if not self._has_more_on_own_lines(indent):
            self.report(start, start + 1, f"this `{self.text[start]}` has no closing `{closer}`")
            return False
        found = self.peek()
        if found not in "]}":
            return True
        self.position += 1
        if found != closer:
            self.report(self.position - 1, self.position, f"expected `{closer}`")
        return False

    def _has_more_on_own_lines(self, indent: int) -> bool:
        """Stops short of a line that belongs to the block around, if the collection is never closed."""
        text, before = self.text, self.position
        self.skip_gap()
        position = self.position
        is_outside = position == len(text) or (
            text.find("\n", before, position) >= 0
            and self.column(position) <= indent
            and _BLOCK_LINE.match(text, position)
            and not self._is_closed_later(position)
        )
        if is_outside:
            self.position = before
        return not is_outside

    def _is_closed_later(self, position: int) -> bool:
        """Indentation means nothing inside brackets, so look a little ahead for one that closes."""
        depth = 0
        for bracket in re.findall(r"[\[\]{}]", self.text[position : position + 2000]):
            depth += 1 if bracket in "[{" else -1
            if depth < 0:
                return True
        return False
