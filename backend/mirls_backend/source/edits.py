"""Minimal text edits to a function: comments, FileCheck lines and indentation survive them."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from mirls_backend.model import Function, Instruction, Operand, Operation, RegisterOperand
from mirls_backend.source.diagnostics import TextEdit
from mirls_grammar.text import Span, line_around


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Insertions at one place keep their order."""
    parts: list[str] = []
    done = 0
    for span, replacement in sorted(edits, key=lambda edit: edit.span):
        parts += text[done : span.start], replacement
        done = span.end
    return "".join(parts) + text[done:]


class Movement:
    """Where edits take the text that they leave alone."""

    def __init__(self, edits: Iterable[TextEdit]) -> None:
        ordered = sorted(edits, key=lambda edit: edit.span)
        self._spans = [span for span, _ in ordered]
        self._growth = [0, *accumulate(len(new) - (span.end - span.start) for span, new in ordered)]

    def of(self, offset: int) -> int:
        """It follows what is inserted there. An offset in replaced text goes to the start of the new text."""
        done = bisect_right(self._spans, offset, key=lambda span: span.end)
        if done < len(self._spans):
            offset = min(offset, self._spans[done].start)
        return offset + self._growth[done]


def indentation(function: Function, line_start: int) -> str:
    return function.text[line_around(function.text, line_start).start : line_start]


def insert_line_before(function: Function, line_start: int, line: str) -> TextEdit:
    """A line as deeply indented as the one whose first word is at `line_start`."""
    return TextEdit(Span(line_start, line_start), f"{line}\n{indentation(function, line_start)}")


def insert_line_after(function: Function, line_start: int, line: str) -> TextEdit:
    whole = line_around(function.text, line_start)
    end = whole.start + len(whole.of(function.text).rstrip("\r\n"))
    return TextEdit(Span(end, end), f"\n{indentation(function, line_start)}{line}")


def delete_line(function: Function, line_start: int) -> TextEdit:
    """Removes a body line, but for a comment at its end."""
    whole, words = line_around(function.text, line_start), function.line_span(line_start)
    comment = function.text.find(";", words.end, whole.end)
    return TextEdit(whole if comment < 0 else Span(line_start, comment), "")


def replace_instruction(instruction: Instruction, *replacements: Operation | str) -> TextEdit:
    separator = "\n" + indentation(instruction.function, instruction.line_start)
    return TextEdit(instruction.span, separator.join(map(str, replacements)))


def delete_instruction(instruction: Instruction) -> TextEdit:
    span, function = instruction.span, instruction.function
    if span == function.line_span(instruction.line_start):
        return delete_line(function, instruction.line_start)
    return TextEdit(span, "")


def replace_operand(instruction: Instruction, index: int, operand: Operand | str) -> TextEdit:
    span = instruction.operand_span(index)
    if isinstance(operand, RegisterOperand):
        operand = operand.spelling(is_result=span.start < instruction.opcode_span.start)
    return TextEdit(span, str(operand))


def insert_operands(instruction: Instruction, index: int, operands: Iterable[Operand | str]) -> TextEdit:
    """Puts operands after the opcode, so that the first of them becomes operand `index`."""
    written = ", ".join(map(str, operands))
    opcode = instruction.opcode_span
    previous = instruction.operand_span(index - 1) if index else opcode
    if previous.start > opcode.start:
        return TextEdit(Span(previous.end, previous.end), f", {written}")
    following = instruction.function.text[opcode.end : instruction.span.end].lstrip()
    comma = "," if following and not following.startswith("::") else ""
    return TextEdit(Span(opcode.end, opcode.end), f" {written}{comma}")


def change_flags(
    instruction: Instruction, index: int, *, add: tuple[str, ...] = (), remove: tuple[str, ...] = ()
) -> TextEdit:
    operand = instruction.register(index)
    assert operand is not None
    return replace_operand(instruction, index, operand.with_flags(add=add, remove=remove))
