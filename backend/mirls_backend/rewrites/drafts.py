"""Changes to one function that are given as text, and that nothing has proved. Scripts make these."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from rapidfuzz.distance import Levenshtein

from mirls_backend.analyses.fresh_names import first_free_number
from mirls_backend.model import Block, Instruction
from mirls_backend.model.place import at_opcode
from mirls_backend.rewrites.text import append_line, call_offset_edits, line_before
from mirls_backend.source.edits import delete_instruction, insert_line_after, replace_instruction
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.body.partial import PartialLine
from mirls_grammar.text import Span

_COMMENT = re.compile(r"[ \t]*/\*.*?\*/")
_EQUALS = re.compile(r"[^=]*=[ \t]*")


class Clash(Exception):
    """A change cannot be made, or not together with an earlier one."""


class _Line:
    """The changes within one instruction. Spans are the function's."""

    def __init__(self, source: SourceMap, instruction: Instruction) -> None:
        whole = source.span(instruction)
        read = PartialLine(whole.of(source.text))
        self.opcode_span = source.span(at_opcode(instruction))
        self.results = [part.span.shifted(whole.start) for part in read.results]
        self.inputs = [part.span.shifted(whole.start) for part in read.operands]
        """With the trailers, such as `debug-location !7`."""
        self.opcode = ""
        self.replaced: dict[int, str] = {}
        """Empty for one that is erased."""
        self.inserted: dict[int, list[str]] = defaultdict(list)
        self._text = source.text

    def edits(self) -> Iterator[TextEdit]:
        if self.results and (self.replaced or self.inserted):
            written = [each.removeprefix("def ") for each in self._written(self.results, 0)]
            equals = _EQUALS.match(self._text, self.results[-1].end, self.opcode_span.start)
            with_equals = Span(self.results[0].start, equals.end() if equals else self.results[-1].end)
            yield from self._changed(self.results, written, with_equals)
        if self.opcode:
            yield TextEdit(self.opcode_span, self.opcode)
        first, end = len(self.results), self.opcode_span.end
        written = self._written(self.inputs, first) + self.inserted.get(first + len(self.inputs), [])
        if self.inputs:
            yield from self._changed(self.inputs, written, Span(end, self.inputs[-1].end))
        elif written:
            yield TextEdit(Span(end, end), f" {', '.join(written)}")

    def _written(self, spans: Sequence[Span], first: int) -> list[str]:
        each_place = (
            (*self.inserted.get(place, ()), self.replaced.get(place, span.of(self._text)))
            for place, span in enumerate(spans, first)
        )
        return [text for texts in each_place for text in texts if text]

    def _changed(self, old: Sequence[Span], new: Sequence[str], if_none: Span) -> Iterator[TextEdit]:
        """Each operand that stays keeps the comment after it."""
        if not new:
            yield TextEdit(if_none, "")
            return
        texts = [span.of(self._text) for span in old]
        for step in Levenshtein.opcodes(texts, new):
            coming, going = new[step.dest_start : step.dest_end], old[step.src_start : step.src_end]
            if step.tag == "replace":
                yield from map(TextEdit, going, coming)
            elif step.tag == "insert" and step.src_start < len(old):
                start = old[step.src_start].start
                yield TextEdit(Span(start, start), "".join(f"{each}, " for each in coming))
            elif step.tag == "insert":
                end = self._end_of(old[-1])
                yield TextEdit(Span(end, end), "".join(f", {each}" for each in coming))
            elif step.tag == "delete" and step.src_end < len(old):
                yield TextEdit(Span(going[0].start, old[step.src_end].start), "")
            elif step.tag == "delete":
                yield TextEdit(Span(self._end_of(old[step.src_start - 1]), self._end_of(going[-1])), "")

    def _end_of(self, operand: Span) -> int:
        comment = _COMMENT.match(self._text, operand.end)
        return comment.end() if comment else operand.end


class Draft:
    def __init__(self, source: SourceMap) -> None:
        self._source = source
        self._lines: dict[Instruction, _Line] = {}
        self._replacements: dict[Instruction, Sequence[str]] = {}
        self._before: dict[Instruction, list[str]] = defaultdict(list)
        self._after: dict[Instruction, list[str]] = defaultdict(list)
        self._in_empty_blocks: list[TextEdit] = []
        self._numbers = count(first_free_number(source.function))

    def new_register(self) -> str:
        return f"%{next(self._numbers)}"

    def set_opcode(self, instruction: Instruction, name: str) -> None:
        line = self._line(instruction)
        if line.opcode:
            raise Clash(f"the opcode of {self._quoted(instruction)} is already changed")
        line.opcode = name

    def replace_operand(self, instruction: Instruction, index: int, new: str) -> None:
        if not self._source.operand_syntax(instruction, index):
            raise Clash(f"operand {index} of {self._quoted(instruction)} is not written")
        line = self._line(instruction)
        if index in line.replaced:
            raise Clash(f"operand {index} of {self._quoted(instruction)} is already changed")
        line.replaced[index] = new

    def insert_operand(self, instruction: Instruction, index: int, new: str) -> None:
        if not 0 <= index <= len(instruction.operands):
            raise Clash(f"{self._quoted(instruction)} has no place {index}")
        # The reader supplies implicit operands that the line lacks.
        while index and not self._source.operand_syntax(instruction, index - 1):
            index -= 1
        self._line(instruction).inserted[index].append(new)

    def replace(self, instruction: Instruction, lines: Sequence[str]) -> None:
        if instruction in self._replacements or instruction in self._lines:
            raise Clash(f"{self._quoted(instruction)} is already changed")
        if len(lines) != 1:
            self._refuse_head_of_bundle(instruction)
        self._replacements[instruction] = lines

    def insert_before(self, instruction: Instruction, lines: Sequence[str]) -> None:
        self._before[instruction] += lines

    def insert_after(self, instruction: Instruction, lines: Sequence[str]) -> None:
        self._after[instruction] += lines

    def append(self, block: Block, lines: Sequence[str]) -> None:
        if not block.instructions:
            self._in_empty_blocks += (append_line(self._source, block, line) for line in lines)
        elif block.instructions[-1].is_inside_bundle:
            raise Clash(f"`{block}` ends with a bundle, so nothing can be appended")
        else:
            self.insert_after(block.instructions[-1], lines)

    def edits_within_lines(self) -> tuple[TextEdit, ...]:
        edits = (edit for line in self._lines.values() for edit in line.edits())
        return tuple(edit for edit in edits if edit.span.of(self._source.text) != edit.text)

    def edits_of_lines(self) -> tuple[TextEdit, ...]:
        """What is put beside an erased instruction takes its place, since its line would go."""
        source = self._source
        edits = [*call_offset_edits(source, self._growth())]
        for instruction in dict.fromkeys((*self._before, *self._replacements, *self._after)):
            before, after = self._before.get(instruction, []), self._after.get(instruction, [])
            if instruction in self._replacements and not self._replacements[instruction]:
                lines = [*before, *after]
                edits.append(
                    replace_instruction(source, instruction, *lines)
                    if lines
                    else delete_instruction(source, instruction)
                )
                continue
            edits += (line_before(source, instruction, line) for line in before)
            if instruction in self._replacements:
                edits.append(replace_instruction(source, instruction, *self._replacements[instruction]))
            edits += (insert_line_after(source, source.line_start(instruction), line) for line in after)
        return (*edits, *self._in_empty_blocks)

    def _growth(self) -> Counter[Instruction]:
        growth = Counter({each: len(lines) - 1 for each, lines in self._replacements.items()})
        growth.update({each: len(lines) for each, lines in self._before.items()})
        for each, lines in self._after.items():
            growth.update(dict.fromkeys(each.block.instructions[each.index + 1 : each.index + 2], len(lines)))
        return growth

    def _line(self, instruction: Instruction) -> _Line:
        if instruction in self._replacements:
            raise Clash(f"{self._quoted(instruction)} is already replaced or erased")
        if instruction not in self._lines:
            if instruction.operands and not self._source.syntax(instruction):
                raise Clash(f"{self._quoted(instruction)} cannot be read; replace it whole")
            self._lines[instruction] = _Line(self._source, instruction)
        return self._lines[instruction]

    def _refuse_head_of_bundle(self, instruction: Instruction) -> None:
        if instruction.is_bundled and not instruction.is_inside_bundle:
            raise Clash(
                f"{self._quoted(instruction)} heads a bundle, so only one instruction can take its place"
            )

    def _quoted(self, instruction: Instruction) -> str:
        return f"`{self._source.span(instruction).of(self._source.text)}`"
