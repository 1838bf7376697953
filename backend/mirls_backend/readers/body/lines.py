"""Reads a body line for a target, doing the work once for each distinct line."""

from mirls_backend.model import Target
from mirls_backend.readers.body.comments import check_comments
from mirls_backend.readers.body.pieces import MEMO_SIZE, PieceMemo
from mirls_backend.readers.body.plain import NeedsWholeLine
from mirls_backend.readers.body.plain_operations import PlainOperations
from mirls_backend.readers.body.statements import (
    LiveIns,
    Statement,
    Successors,
    read_attribute,
    read_label,
    read_live_in,
    read_successor,
)
from mirls_backend.readers.body.whole_lines import Line, read_whole_line
from mirls_grammar.body import cut_label, cut_list

_READERS: dict[tuple[object, str], "LineReader"] = {}


class LineReader:
    @staticmethod
    def of(target: Target) -> "LineReader":
        """CPUs and systems that agree on every name and on the size of pointers share what has been read."""
        key = target.tables.vocabulary, target.tables.data_layout
        if key not in _READERS:
            _READERS[key] = LineReader(target)
        return _READERS[key]

    def __init__(self, target: Target) -> None:
        self.target = target
        self.known: dict[str, Statement | Line] = {}
        """By a line without its indentation: its statement if it is plainly just one, and else a `Line`."""
        self._operations = PlainOperations(target)
        self._labels = PieceMemo("label", read_label, target)
        self._attributes = PieceMemo("block_attribute", read_attribute, target)
        self._successors = PieceMemo("successor", read_successor, target)
        self._live_ins = PieceMemo("livein", read_live_in, target)

    def read(self, text: str) -> Line:
        line = self.known.get(text) or self.learn(text)
        return line if isinstance(line, Line) else Line((line,), ())

    def learn(self, text: str) -> Statement | Line:
        if len(self.known) >= MEMO_SIZE:
            self.known.clear()
            self._operations.forget()
        words = text.rstrip(" \t\r")
        line: Statement | Line
        try:
            if words[0] in "slb" and (statement := self._read_other_than_instruction(words)):
                line = statement
            else:
                plain = self._operations
                line = plain.read_numbered(words) if "%" in words else plain.read_in_pieces(words)
        except NeedsWholeLine:
            line = read_whole_line(words, self.target)
        if "*/" in words and (found := check_comments(words, self.target.tables)):
            statements, others = line if isinstance(line, Line) else Line((line,), ())
            line = Line(statements, [*others, *found])
        self.known[text] = line
        return line

    def _read_other_than_instruction(self, text: str) -> Statement | None:
        if text.startswith("bb."):
            name, attributes = cut_label(text)
            label = self._labels[name]
            return (
                label.with_attributes(map(self._attributes.__getitem__, attributes)) if attributes else label
            )
        if items := cut_list(text, "successors"):
            return Successors([*map(self._successors.__getitem__, items)])
        if items := cut_list(text, "liveins"):
            return LiveIns([live_in for item in items for live_in in self._live_ins[item]])
        return None
