"""All that is known about one version of one file."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from mirls_backend.engine.documents import CheckedDocument
from mirls_backend.engine.llvm_choice import LlvmChoice
from mirls_backend.engine.target_choice import TargetChoice
from mirls_backend.model import FilePart, Function, MirFile
from mirls_backend.model.memo import Memo
from mirls_backend.model.place import LINE_MARK
from mirls_backend.source.diagnostics import Diagnostic, RelatedSpan
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

if TYPE_CHECKING:
    from mirls_grammar.ir.module import IrModule

_MARKED_OFFSET = lazy_pattern(f"{LINE_MARK}([0-9]{{1,12}}){LINE_MARK}")
_SMALL_FILE = 100_000


class PlacedFunction(NamedTuple):
    offset: int
    """Add this to a span in the function to get its place in the file."""
    source: SourceMap

    @property
    def function(self) -> Function:
        return self.source.function


class Part(NamedTuple):
    """What one llc command reads: the whole file, or one of its `split-file` parts."""

    span: Span
    documents: range
    """Its indices in `CheckedFile.documents`."""
    llvm: LlvmChoice
    choice: TargetChoice
    module: "IrModule | None"
    run_line: RunLine | None
    run_count: int
    """How many targets its `RUN:` lines name."""


class CheckedFile:
    def __init__(
        self, text: str, documents: list[CheckedDocument], parts: list[Part], harness: Harness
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
        self.harness = harness
        self.diagnostics: list[Diagnostic] = []
        """In order, with spans in the file."""
        self.harness_diagnostics: list[Diagnostic] = []
        """Those of them that are about `RUN:` and FileCheck lines, and hold for every llc command."""
        self.memo: Memo = {}

    @cached_property
    def functions(self) -> list[PlacedFunction]:
        placed = zip(self.offsets, self.documents, strict=True)
        return [PlacedFunction(offset, each.checked.source) for offset, each in placed if each.checked]

    @cached_property
    def model(self) -> MirFile:
        def functions(part: Part) -> list[Function]:
            documents = map(self.documents.__getitem__, part.documents)
            return [document.checked.source.function for document in documents if document.checked]

        return MirFile(
            self.harness, [FilePart(part.run_line, part.module, functions(part)) for part in self.parts]
        )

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
        checked = self.documents[index].checked if index >= 0 else None
        return PlacedFunction(self.offsets[index], checked.source) if checked else None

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
        related = (
            RelatedSpan(span.shifted(offset), self.place_words(words, offset))
            for span, words in diagnostic.related
        )
        fixes = (
            fix._replace(title=self.place_words(fix.title, offset), edits=self.place_edits(fix.edits, offset))
            for fix in diagnostic.fixes
        )
        return diagnostic._replace(
            span=diagnostic.span.shifted(offset),
            message=self.place_words(diagnostic.message, offset),
            help=self.place_words(diagnostic.help, offset),
            related=tuple(related),
            fixes=tuple(fixes),
        )
