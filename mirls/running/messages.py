"""Reads the `file:line:column: error:` messages of LLVM's tools, and finds their places in the test."""

import re
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Indel

from mirls_grammar.harness.reader import Harness
from mirls_grammar.text import LineIndex, Span

# llc's parser puts the kind before the place, and the other tools after it.
_MESSAGE = re.compile(
    r"^(?:\S*llc[^\s:]*: )?(?:(error|warning): )?(.+?):(\d+):(\d+): (?:(error|note|warning|remark): )?(.*)"
    r"\n(.*)(?:\n([ ~]*)\^)?",
    re.MULTILINE,
)
_LEAST_LIKENESS = 0.7


class Message(NamedTuple):
    file: str
    line: int
    kind: str
    words: str
    excerpt: str
    """The line, as the tool has read it."""
    column: int
    """In the excerpt's bytes, from 0."""
    is_from_llc: bool


def read_messages(output: str) -> list[Message]:
    messages = []
    for found in _MESSAGE.finditer(output):
        before, file, line, column, after, words, excerpt, indent = found.groups()
        # The caret allows for tabs, but a line that is not ASCII gets none.
        start = max(int(column) - 1, 0) if indent is None else len(indent)
        is_from_llc = bool(before) or file == "YAML"
        if before or after:
            messages.append(Message(file, int(line), before or after, words, excerpt, start, is_from_llc))
    return messages


def squeezed(line: str) -> str:
    return " ".join(line.split())


class Places:
    """A tool may have read the test, a part that `split-file` made of it, or what `sed` has left of it."""

    def __init__(self, text: str, source: str) -> None:
        self.text, self.source, self._lines = text, source, LineIndex(text)
        self._count = text.count("\n") + 1

    @cached_property
    def _parts(self) -> list[tuple[str, int]]:
        return [(name, self._lines.position(span.start)[0]) for name, span in Harness(self.text).parts]

    def of(self, message: Message) -> Span | None:
        """From the message's column to the end of its line. None if that is no line of the test."""
        line = self._line_of(message)
        if line is None:
            return None
        content = line.of(self.text).rstrip()
        # FileCheck counts its columns after it has merged spaces.
        before = len(b"".join(message.excerpt.encode()[: message.column].split()).decode(errors="ignore"))
        letters = [index for index, letter in enumerate(content) if not letter.isspace()]
        start = letters[min(before, len(letters) - 1)] if letters else 0
        return Span(start, len(content)).shifted(line.start)

    def _line_of(self, message: Message) -> Span | None:
        number, wanted = message.line - 1, squeezed(message.excerpt)
        if message.file == self.source:
            return self._lines.line_span(min(max(number, 0), self._count - 1))
        named_first = sorted(self._parts, key=lambda part: not message.file.endswith(f"/{part[0]}"))
        for start in *(start for _, start in named_first), 0:
            if 0 <= start + number < self._count:
                line = self._lines.line_span(start + number)
                if squeezed(line.of(self.text)) == wanted:
                    return line
        alike = [index for index, each in enumerate(self.text.split("\n")) if squeezed(each) == wanted]
        if wanted and len(alike) == 1:
            return self._lines.line_span(alike[0])
        # `sed` may have changed a word of it.
        line = self._lines.line_span(min(max(number, 0), self._count - 1))
        is_alike = Indel.normalized_similarity(squeezed(line.of(self.text)), wanted) > _LEAST_LIKENESS
        return line if is_alike and message.is_from_llc else None
