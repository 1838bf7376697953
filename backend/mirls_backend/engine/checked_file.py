"""All that is known about one version of one file."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from mirls_backend.engine.documents import CheckedDocument
from mirls_backend.engine.llvm_choice import LlvmChoice
from mirls_backend.engine.target_choice import TargetChoice
from mirls_backend.model import Function
from mirls_backend.source.diagnostics import LINE_MARK, Diagnostic, Fix, Related, TextEdit, shifted
from mirls_grammar.ir import IrModule
from mirls_grammar.run_lines import RunLine
from mirls_grammar.text import Span

_MARKED_OFFSET = re.compile(f"{LINE_MARK}([0-9]{{1,12}}){LINE_MARK}")
_SMALL_FILE = 100_000


class PlacedFunction(NamedTuple):
    offset: int
    """Add this to a span in the function to get its place in the file."""
    function: Function


class Part(NamedTuple):
    """What one llc command reads: the whole file, or one of its `split-file` parts."""

    span: Span
    documents: range
    """Its indices in `CheckedFile.documents`."""
    llvm: LlvmChoice
    choice: TargetChoice
    module: IrModule | None
    run_line: RunLine | None
    run_count: int
    """How many targets its `RUN:` lines name."""


class CheckedFile:
    def __init__(
        self, text: str, documents: list[CheckedDocument], parts: list[Part], run_lines: list[RunLine]
    ) -> None:
        self.text = text
        self.documents = documents
        self.offsets = [0, *accumulate(len(document.text) for document in documents)][:-1]
        """Of each document."""
        self.parts = parts
        """At least one."""
        self.llvm = parts[0].llvm
        self.choice = parts[0].choice
        self.module = parts[0].module
        self.run_lines = run_lines
        self.diagnostics: list[Diagnostic] = []
        """In order, with spans in the file."""

    @cached_property
    def functions(self) -> list[PlacedFunction]:
        placed = zip(self.offsets, self.documents, strict=True)
        return [PlacedFunction(offset, document.function) for offset, document in placed if document.function]

    @cached_property
    def module_offset(self) -> int:
        """Add this to a span in the IR to get its place in the file."""
        return self.text.find(self.module.text) if self.module else 0

    def mentions(self, word: str) -> bool:
        """Whether the word is anywhere in the text. After an edit, only what changed is searched."""
        if len(self.text) < _SMALL_FILE:
            return word in self.text
        return any(document.mentions(word) for document in self.documents)

    def part_at(self, offset: int) -> Part:
        return self.parts[max(bisect_right(self.parts, offset, key=lambda part: part.span.start) - 1, 0)]

    def function_at(self, offset: int) -> PlacedFunction | None:
        index = bisect_right(self.offsets, offset) - 1
        function = self.documents[index].function if index >= 0 else None
        return PlacedFunction(self.offsets[index], function) if function else None

    @cached_property
    def _first_lines(self) -> list[int]:
        return [0, *accumulate(document.line_count for document in self.documents)]

    def position(self, offset: int) -> tuple[int, int]:
        """The zero-based line, and the column in code points. It costs no more than one function's text."""
        index = bisect_right(self.offsets, offset) - 1
        if index < 0:
            return 0, 0
        line, column = self.documents[index].lines.position(offset - self.offsets[index])
        return self._first_lines[index] + line, column

    # Each of these takes what was made for the function at `offset`, and gives it for the file.

    def place_words(self, words: str, offset: int) -> str:
        """Fills in the numbers that `line_of` left open."""
        if LINE_MARK not in words:
            return words
        return _MARKED_OFFSET.sub(lambda mark: str(self.position(offset + int(mark[1]))[0] + 1), words)

    def place_edits(self, edits: tuple[TextEdit, ...], offset: int) -> tuple[TextEdit, ...]:
        line_end = "\r\n" if self.text[: self.text.find("\n") + 1].endswith("\r\n") else "\n"
        return tuple(TextEdit(span.shifted(offset), text.replace("\n", line_end)) for span, text in edits)

    def place(self, diagnostic: Diagnostic, offset: int) -> Diagnostic:
        moved = shifted(diagnostic, offset)
        return moved._replace(
            message=self.place_words(moved.message, offset),
            help=self.place_words(moved.help, offset),
            related=tuple(Related(span, self.place_words(words, offset)) for span, words in moved.related),
            fixes=tuple(
                Fix(
                    fix.name,
                    self.place_words(fix.title, offset),
                    self.place_edits(fix.edits, offset),
                    fix.is_safe,
                )
                for fix in diagnostic.fixes
            ),
        )
