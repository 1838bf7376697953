"""Reads one document: the mappings and lists that indentation makes."""

import re

from mirls_grammar.documents import content_start
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, SyntaxProblem
from mirls_grammar.yaml.block_scalars import read_block_scalar
from mirls_grammar.yaml.flow import MAX_DEPTH, FlowReader, NestedTooDeeply, common_entry
from mirls_grammar.yaml.nodes import Mapping, Node, Null, Scalar, Sequence
from mirls_grammar.yaml.rows import read_rows

# A line as llc prints it, up to the next line's first word. Anything else takes the general route.
_COMMON_LINE = lazy_pattern(
    r"([A-Za-z][\w-]*+): ++(?:([\w$][\w$.-]*+)|'([^'\n]*+)'|(\[ *+\])) *+\r?\n( *+)(?=[A-Za-z])"
)
_BLOCK_KEY = lazy_pattern(r"(?<=\n)(\w++): ++(?=\|)")
_KEY = lazy_pattern(
    r"""('[^'\n]*+'|"[^"\n]*+"|[^\s:#'"\[\]{},|>!&?-](?>(?:[^\s:]++|:(?=\S)| ++(?=[^\s:#]))*))"""
    r"[ \t]*+:(?!\S)"
)
_NEXT_ITEM = lazy_pattern(r" *+\r?\n( *+)- (?=\{)")
_CONTROL_CHARACTER = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]|(?<!\A)\ufeff"
_ASCII_CONTROLS = [chr(code) for code in (*range(32), 127) if chr(code) not in "\t\n\r"]


def read_yaml(document_text: str) -> tuple[Node | None, list[SyntaxProblem]]:
    """Reads a slice from `split_documents`. The node is None if it holds nothing."""
    text = _without_end_marker(document_text)
    reader = _BlockReader(text, content_start(text, 0, len(text)))
    try:
        root = reader.read_document()
    except NestedTooDeeply as refusal:
        return None, [refusal.problem]
    return root, reader.problems + _control_characters(document_text)


def reread_last_block(document_text: str, earlier: Mapping) -> Mapping | None:
    """For a text that is that of `earlier` up to the `|` of its last key. None unless that is still the last,
    and has no problem.
    """
    last = read_last_block(document_text, earlier.entries[-1][0].start)
    return last and Mapping(earlier.start, last[1].end, [*earlier.entries[:-1], last])


def read_last_block(document_text: str, key_start: int) -> tuple[Scalar, Node] | None:
    """The entry at `key_start`. None unless it has a `|`, ends the document, and has no problem."""
    text = _without_end_marker(document_text)
    key = _BLOCK_KEY.match(text, key_start)
    if key is None:
        return None
    reader = _BlockReader(text, key.end())
    block = read_block_scalar(reader, 0)
    if reader.position < len(text):
        reader.skip_gap()
    if reader.position < len(text) or reader.problems or _control_characters(document_text):
        return None
    return Scalar(key_start, key.end(1), key[1], key_start), block


def _without_end_marker(text: str) -> str:
    last_line = text.rfind("\n", 0, -1) + 1
    is_marker = text[last_line : last_line + 4] in ("...\n", "...\r", "... ", "...\t")
    return text[:last_line] if is_marker else text


def _control_characters(text: str) -> list[SyntaxProblem]:
    if text.isascii() and not [each for each in _ASCII_CONTROLS if each in text]:
        return []
    found = re.search(_CONTROL_CHARACTER, text)
    if not found:
        return []
    message = f"llc does not accept the invisible character U+{ord(found[0]):04X}, even in a comment"
    return [SyntaxProblem(Span(*found.span()), message, "control-character")]


class _BlockReader(FlowReader):
    def read_document(self) -> Node | None:
        if self.peek() in "!&" and self.skip_properties():
            self.skip_gap()
        first = self.peek()
        if not first:
            return None
        if first in "|>{[" or (first == "-" and self.at_indicator("-")):
            root = self._read_node(-1, 0)
        else:
            root = self._read_mapping(self.column(self.position), -1, 0)
        self.skip_gap()
        if self.position < len(self.text):
            self._skip_broken_line("expected `...` or `---` before this")
        return root

    def _read_node(self, indent: int, depth: int, may_be_mapping: bool = True) -> Node:
        """`indent` is the column of the mapping or list that holds the node."""
        start = self.position
        if depth > MAX_DEPTH:
            raise NestedTooDeeply(start)
        first = self.peek()
        if first in "{[":
            return self._read_collection(indent, depth + 1)
        if first in "|>":
            return read_block_scalar(self, indent)
        if self.at_indicator("-"):
            return self._read_sequence(self.column(start), indent, depth + 1)
        if may_be_mapping and _KEY.match(self.text, start):
            return self._read_mapping(self.column(start), indent, depth + 1)
        if first in ",]}" or self.at_indicator(":"):
            return Null(start, start)
        return self.read_scalar(indent, in_flow=False)

    def _read_collection(self, indent: int, depth: int) -> Node:
        """After one mistake between brackets, the pairing of the rest is a guess."""
        known = len(self.problems)
        read = self.read_flow_mapping if self.text[self.position] == "{" else self.read_flow_sequence
        collection = read(indent, depth)
        del self.problems[known + 1 :]
        return collection

    def _read_value(self, indent: int, depth: int, after_dash: bool) -> Node:
        """Reads what follows a `:` or a `-`, on that line or below it."""
        text, after_indicator = self.text, self.position
        self.skip_gap()
        nothing = Null(after_indicator, after_indicator)
        tag_start = self.position
        if self.peek() in "!&" and self.skip_properties():
            nothing = Null(tag_start, tag_start + len(text[tag_start : self.position].rstrip()))
            self.skip_gap()
        start = self.position
        if start == len(text):
            return nothing
        if text.find("\n", after_indicator, start) < 0:
            return self._read_node(indent, depth, may_be_mapping=after_dash)
        column = self.column(start)
        if column < indent:
            return nothing
        if column == indent and (after_dash or _KEY.match(text, start) or text[start:] == "..."):
            return nothing
        return self._read_node(indent, depth)

    def _read_mapping(self, indent: int, parent_indent: int, depth: int) -> Mapping:
        text, start = self.text, self.position
        entries: list[tuple[Scalar, Node]] = []
        column = indent
        while True:
            if column == indent:
                column = self._read_common_lines(entries, indent)
            if column <= parent_indent or self.position == len(text):
                break
            if column == indent and (key := _BLOCK_KEY.match(text, self.position)):
                name = Scalar(self.position, key.end(1), key[1], self.position)
                self.position = key.end()
                entries.append((name, read_block_scalar(self, indent)))
            else:
                self._read_entry(entries, indent, column, depth)
            self.skip_gap()
            if self.position == len(text):
                break
            column = self.column(self.position)
        return Mapping(start, entries[-1][1].end if entries else start, entries)

    def _read_common_lines(self, entries: list[tuple[Scalar, Node]], indent: int) -> int:
        """Returns the column at which it stopped."""
        text, position, column = self.text, self.position, indent
        while column == indent and (line := _COMMON_LINE.match(text, position)):
            next_indentation = line[5]
            if len(next_indentation) > indent:
                break
            entries.append(common_entry(line))
            position, column = line.end(), len(next_indentation)
        self.position = position
        return column

    def _read_entry(self, entries: list[tuple[Scalar, Node]], indent: int, column: int, depth: int) -> None:
        text, start = self.text, self.position
        match = _KEY.match(text, start)
        if not match:
            problems_before = self.problems[-1:]
            self._read_entry_without_key(entries, column)
            if self.problems[-1:] != problems_before:
                self._skip_what_is_under(indent)
            return
        if text[start - column : start].strip(" \t-"):
            self._skip_broken_line("a key must start its own line")
            self._skip_what_is_under(indent)
            return
        name = match[1]
        is_quoted = name[0] in "'\""
        key = Scalar(start, match.end(1), name[1:-1] if is_quoted else name, start + is_quoted)
        belongs = column == indent or self._report_misaligned(key.start, key.end, indent) or column < indent
        self.position = match.end()
        value = self._read_value(min(indent, column), depth, after_dash=False)
        if belongs:
            entries.append((key, value))

    def _read_entry_without_key(self, entries: list[tuple[Scalar, Node]], column: int) -> None:
        text, start = self.text, self.position
        line = text[start : self.line_end(start)]
        if re.fullmatch(r"[A-Za-z][\w-]*(?::\S.*|[ \t]*(?:#.*)?)", line):
            key = self.read_scalar(column, in_flow=False)
            entries.append((key, self.value_without_colon(key)))
            self.skip_gap()
            if self.peek() and self.column(self.position) + self.at_indicator("-") > column:
                self.report(key.start, key.end, "a `:` is missing after this key")
        elif line.startswith("%") and column == 0:
            message = "llc silently ignores the rest of the file from a `%` at the margin"
            self._skip_broken_line(message, "ignored-text")
        elif line.startswith(":"):
            self._skip_broken_line("unexpected `:`; put the value in quotes if it is part of it")
        elif text[start - column : start].strip():
            self._skip_broken_line("unexpected text after the value")
        elif self.at_indicator("-"):
            self._skip_broken_line("this item is not under a key that starts a list")
        else:
            self._skip_broken_line("expected `key: value`")

    def _skip_what_is_under(self, indent: int) -> None:
        """The value of an entry whose key is broken has nowhere to go."""
        while True:
            self.skip_gap()
            column = self.column(self.position) + self.at_indicator("-")
            if column <= indent or not self.peek():
                return
            self.position = self.line_end(self.position)

    def _read_sequence(self, indent: int, parent_indent: int, depth: int) -> Sequence:
        text, start = self.text, self.position
        if rows := read_rows(text, start, indent, parent_indent):
            self.position = rows.end
            return rows
        items: list[Node] = []
        column = indent
        while self.position < len(text):
            is_item = self.at_indicator("-")
            if column <= parent_indent and not (is_item and column == indent):
                break
            if is_item:
                dash = self.position
                belongs = (
                    column == indent or self._report_misaligned(dash, dash + 1, indent) or column < indent
                )
                self.position += 1
                value = self._read_value(column, depth, after_dash=True)
                if belongs:
                    items.append(value)
                while (item := _NEXT_ITEM.match(text, self.position)) and len(item[1]) == indent:
                    self.position = item.end()
                    items.append(self._read_collection(indent, depth + 1))
            elif text[self.position - column : self.position].strip():
                self._skip_broken_line("unexpected text after the item")
            else:
                self._skip_broken_line("expected `-` to start the next item of the list")
            self.skip_gap()
            column = self.column(self.position)
        return Sequence(start, items[-1].end, items)

    def _report_misaligned(self, start: int, end: int, indent: int) -> bool:
        """Reports only the first of a run, which one stray space or one lost line can cause.

        False for the others: if they are indented too far, they belong to something that is not there.
        """
        message = f"expected an indentation of {indent}, as in the entries above"
        is_first = not self.problems or self.problems[-1].message != message
        if is_first:
            self.report(start, end, message, "indentation")
        return is_first

    def _skip_broken_line(self, message: str, kind: str = "syntax") -> None:
        """A run of broken lines is one problem."""
        text, start = self.text, self.position
        self.position = end = self.line_end(start)
        if end == len(text) and text[start:] in ("...", "---"):
            message = f"llc needs a line break after the final `{text[start:]}`"
            self.report(start, end, message, "no-final-newline")
        elif self.problems and not text[self.problems[-1].span.end : start].strip():
            previous = self.problems[-1]
            self.problems[-1] = previous._replace(span=Span(previous.span.start, end))
        else:
            self.report(start, end, message, kind)
