"""Puts a body's lines together into blocks."""

import re
from collections.abc import Iterator
from itertools import chain

from mirls_backend.model import Block, BlockOperand, Function, Instruction, Operation
from mirls_backend.model.terminators import is_barrier
from mirls_backend.readers.body.lines import Line, LineReader
from mirls_backend.readers.body.references import References
from mirls_backend.readers.body.rules import BLOCK_STRUCTURE, INVALID_OPERAND, REDEFINITION
from mirls_backend.readers.body.statements import Label, LiveIns, Statement, Successor, Successors
from mirls_backend.readers.body.text import WHOLE_LINE, end_of_comments, rest_of_line
from mirls_backend.source.diagnostics import Related, Report, line_of, shifted
from mirls_grammar.text import Span
from mirls_grammar.yaml import BlockScalar

_STATEMENT_LINE = re.compile(r"\n[ \t]*+([^;\r\n][^\n]*+)")


def statement_lines(text: str, body: BlockScalar) -> Iterator[re.Match[str]]:
    """Group 1 of each match is a line that is more than a comment, without its indentation."""
    start, end = body.content
    is_plain = text.find("*", start, end) < 0 or text.find("/*", start, end) < 0
    middle = start if is_plain else min(end_of_comments(text), end)
    lines: Iterator[re.Match[str]] = _STATEMENT_LINE.finditer(text, max(start, middle) - 1, end)
    if middle > start:
        pattern = re.compile(rf"\n[ \t]*+(?![;\r\n]|\Z)({WHOLE_LINE})")
        lines = chain(pattern.finditer(text, start - 1, middle), lines)
    if not body.stray_lines:
        return lines
    reported_comments = {span.start for span in body.stray_lines if span.of(text).lstrip().startswith("#")}
    return (line for line in lines if reported_comments.isdisjoint((line.start() + 1, line.start(1))))


def read_body(function: Function, body: BlockScalar, report: Report) -> None:
    function.body_span = body.content
    _BodyReader(function, report).read(body)


class _BodyReader:
    def __init__(self, function: Function, report: Report) -> None:
        self.function = function
        self.report = report
        self.references = References(function, report)
        self.block: Block | None = None
        self.open_brace: int | None = None
        """The start of the line that opened the bundle we are in."""
        self.listed_successors: list[tuple[Block, Successor, int]] = []

    def read(self, body: BlockScalar) -> None:
        lines = LineReader.of(self.function.target)
        for match in statement_lines(self.function.text, body):
            line, block = lines[match[1]], self.block
            if type(line) is Operation and block and self.open_brace is None:
                block.instructions.append(Instruction(line, block, len(block.instructions), match.start(1)))
            elif isinstance(line, Line):
                start = match.start(1)
                self.report.extend(shifted(diagnostic, start) for diagnostic in line.diagnostics)
                for statement in line.statements:
                    self._add(statement, start)
            else:
                self._add(line, match.start(1))
        self._end_block()
        self.references.check_instructions()
        self._link_blocks()

    def _current_block(self, start: int) -> Block:
        if self.block is None:
            self._misplaced(start, "a body must start with a block's label, such as `bb.0:`")
            self.block = self.function.add_block(-1, line_start=start)
            self.block.has_broken_live_ins = self.block.has_broken_successors = True
        return self.block

    def _misplaced(self, start: int, message: str) -> None:
        if not (self.report and self.report[-1].span.start >= start):
            self.report.add(BLOCK_STRUCTURE, self.function.line_span(start), message)

    def _add_instruction(self, operation: Operation, block: Block, start: int) -> None:
        instructions = block.instructions
        instruction = Instruction(operation, block, len(instructions), start)
        if self.open_brace is not None:
            instruction.is_inside_bundle = True
        if instructions and instructions[-1].line_start == start:
            instruction.place_in_line = instructions[-1].place_in_line + 1
        if operation.is_broken:
            block.has_broken_instruction = True
        instructions.append(instruction)

    def _add(self, statement: Statement, start: int) -> None:
        if isinstance(statement, Label):
            self._start_block(statement, start)
            return
        block = self._current_block(start)
        if isinstance(statement, Operation):
            self._add_instruction(statement, block, start)
        elif isinstance(statement, Successors):
            self._check_list_place(block, "successors", start)
            block.successor_lines.append(start)
            block.has_broken_successors |= statement.is_broken
            self.listed_successors += [(block, successor, start) for successor in statement.items]
        elif isinstance(statement, LiveIns):
            self._check_list_place(block, "liveins", start)
            block.live_in_lines.append(start)
            block.has_broken_live_ins |= statement.is_broken
            block.live_ins += statement.items
            self._check_for_noreg(block, start)
        else:
            self._add_brace(statement, block, start)

    def _add_brace(self, brace: str, block: Block, start: int) -> None:
        if brace == "{" and self.open_brace is not None:
            self._misplaced(start, "a bundle cannot open inside another; close the first with `}`")
            block.has_broken_successors = True
        elif brace == "}" and self.open_brace is None and not block.has_broken_instruction:
            self._misplaced(start, "this `}` closes no bundle")
            block.has_broken_successors = True
        elif brace == "}" and self.open_brace is not None and not block.has_broken_instruction:
            self._check_bundle_has_member(block, self.open_brace)
        self.open_brace = start if brace == "{" else None

    def _check_bundle_has_member(self, block: Block, opening: int) -> None:
        if block.instructions and not block.instructions[-1].is_inside_bundle:
            help = "put an instruction between the braces, or remove them"
            self.report.add(
                BLOCK_STRUCTURE, self.function.line_span(opening), "this bundle is empty", help=help
            )

    def _check_for_noreg(self, block: Block, start: int) -> None:
        function = self.function
        if function.tracks_liveness and "$noreg" in rest_of_line(function.text, start):
            for span in (span for name, span in block.live_in_spans() if name == "$noreg"):
                self.report.add(INVALID_OPERAND, span, "`$noreg` is no register, so it cannot be live")

    def _check_list_place(self, block: Block, keyword: str, start: int) -> None:
        if block.instructions and not all(instruction.is_broken for instruction in block.instructions):
            self._misplaced(start, f"`{keyword}:` must come before the block's first instruction")

    def _start_block(self, label: Label, start: int) -> None:
        self._end_block()
        block = self.block = self.function.add_block(label.number, label.name, start)
        if label.attributes:
            block.attributes.update(label.attributes)
            if block.attributes.pop("broken", None) is not None:
                block.has_broken_live_ins = block.has_broken_successors = block.has_broken_label = True
        first = self.function.blocks_by_number[label.number]
        if first is not block:
            block.has_broken_label = block.has_broken_successors = True
            message = f"`bb.{label.number}` is already defined on {line_of(first.span)}"
            self.report.add(REDEFINITION, block.span, message, related=[Related(first.span, "the first")])
        for reference in label.references:
            self.references.check_on_line(reference, start)

    def _end_block(self) -> None:
        if self.open_brace is not None and self.block and not self.block.has_broken_instruction:
            end = self.function.line_span(self.open_brace).end
            self.report.add(BLOCK_STRUCTURE, Span(end - 1, end), "this bundle has no `}` in its block")
            self.block.has_broken_instruction = True
        self.open_brace = None

    def _link_blocks(self) -> None:
        function = self.function
        for block, successor, start in self.listed_successors:
            block.has_broken_successors |= not self.references.check_on_line(successor.reference, start)
            if successor.number in function.blocks_by_number:
                block.successors.append(function.blocks_by_number[successor.number])
                block.weights.append(successor.weight)
        for block in function.blocks:
            if not block.successor_lines:
                block.successors = inferred_successors(block)
                block.has_broken_successors |= block.has_broken_instruction
            for following in block.successors:
                following.predecessors.append(block)


def inferred_successors(block: Block) -> list[Block]:
    """With no `successors:`, llc takes the blocks that are named, and the next unless a barrier ends this."""
    successors: dict[Block, None] = {}
    blocks = block.function.blocks_by_number
    for instruction in block.instructions:
        if instruction.operation.references and not (
            instruction.is_inside_bundle or instruction.opcode.is_phi
        ):
            for operand in instruction.operands:
                if type(operand) is BlockOperand and operand.number in blocks:
                    successors[blocks[operand.number]] = None
    if (following := block.next) and not _ends_in_barrier(block):
        successors[following] = None
    return [*successors]


def _ends_in_barrier(block: Block) -> bool:
    for last in reversed(block.instructions):
        if not (last.is_inside_bundle or last.opcode.is_debug or last.opcode.name == "PSEUDO_PROBE"):
            return is_barrier(last)
    return False
