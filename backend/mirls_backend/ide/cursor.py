"""A place in a function."""

from functools import cached_property

from mirls_backend.engine import CheckedFile
from mirls_backend.model import Instruction
from mirls_backend.source.map import SourceMap
from mirls_backend.source.words import Word, words_of
from mirls_grammar.text import Span, line_around


class Cursor:
    """Its offset and spans are relative to the function, which starts at `base` in the file."""

    def __init__(self, analysis: CheckedFile, base: int, source: SourceMap, offset: int) -> None:
        self.analysis = analysis
        self.base = base
        self.source = source
        self.function = function = source.function
        self.offset = offset
        self.target = function.target
        self.tables = function.target.tables
        self.line = line_around(source.text, offset)

    @cached_property
    def is_in_body(self) -> bool:
        """An indented line just after the body counts, since the next instruction is typed there."""
        body, text = self.source.body_span, self.source.text
        if not body.start or self.offset < body.start:
            return False
        is_indented = text.startswith((" ", "\t"), self.line.start)
        return self.offset < body.end or (is_indented and not text[body.end : self.offset].strip())

    @cached_property
    def words(self) -> list[Word]:
        """Of its line, if that is in the body."""
        line = self.line.of(self.source.text)
        return words_of(line, self.line.start) if self.is_in_body else []

    @cached_property
    def word(self) -> Word | None:
        touched = [w for w in self.words if w.kind != "punctuation" and w.span.touches(self.offset)]
        return touched[-1] if touched else None

    @cached_property
    def instruction(self) -> Instruction | None:
        return self.source.instruction_at(self.offset)

    @cached_property
    def operand_index(self) -> int | None:
        return self.source.operand_at(self.instruction, self.offset) if self.instruction else None

    def placed(self, span: Span) -> Span:
        return span.shifted(self.base)

    def line_number(self, offset: int) -> int:
        """As people count, in the file."""
        return self.analysis.position(self.base + offset)[0] + 1

    def quote(self, instruction: Instruction) -> str:
        """Its line, as the user sees it."""
        return self.source.line_span(self.source.line_start(instruction)).of(self.source.text)


def cursor_at(analysis: CheckedFile, offset: int) -> Cursor | None:
    """None outside the functions."""
    placed = analysis.function_at(offset)
    return Cursor(analysis, placed.offset, placed.source, offset - placed.offset) if placed else None
