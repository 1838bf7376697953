"""Minimal text edits to a function: comments, FileCheck lines and indentation survive them."""

from collections.abc import Iterable

from mirls_backend.analyses.fresh_names import first_free_number
from mirls_backend.model import Block, Instruction, Operand, Operation, RegisterOperand
from mirls_backend.model.changes import (
    AddLiveIns,
    Change,
    Convert,
    InsertLines,
    InsertOperands,
    Replace,
    SetClass,
    SetKey,
    SetSuccessors,
    SetType,
)
from mirls_backend.model.place import at_opcode
from mirls_backend.source.declared_classes import declared_class_span
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.body import span_of
from mirls_grammar.text import Span, line_around


def edits_for(source: SourceMap, change: Change) -> list[TextEdit]:
    """None at all if the text has no room for the change."""
    match change:
        case Replace((Instruction() as instruction, int(index)), new):
            return [replace_operand(source, instruction, index, new)]
        case Replace(place, new):
            return [TextEdit(source.span(place), str(new))]
        case InsertLines(instruction, lines):
            start = source.line_start(instruction)
            return [insert_line_before(source, start, f"\n{indentation(source, start)}".join(lines))]
        case InsertOperands(instruction, position, operands):
            return [insert_operands(source, instruction, position, operands)]
        case AddLiveIns(block, registers):
            return [_add_live_ins(source, block, ", ".join(f"${register.name}" for register in registers))]
        case SetSuccessors(block, weights):
            return _set_successors(source, block, weights)
        case SetClass(virtual, register_class):
            return [TextEdit(span, register_class.name) for span in _class_spans(source, virtual)]
        case SetType(virtual, type):
            return [TextEdit(span, f"({type})") for span in _type_spans(source, virtual)]
        case Convert():
            return _convert(source, change)
        case SetKey(key, value):
            return _set_key(source, key, value)


def indentation(source: SourceMap, line_start: int) -> str:
    return source.text[line_around(source.text, line_start).start : line_start]


def insert_line_before(source: SourceMap, line_start: int, line: str) -> TextEdit:
    """A line as deeply indented as the one whose first word is at `line_start`."""
    return TextEdit(Span(line_start, line_start), f"{line}\n{indentation(source, line_start)}")


def insert_line_after(source: SourceMap, line_start: int, line: str) -> TextEdit:
    whole = line_around(source.text, line_start)
    end = whole.start + len(whole.of(source.text).rstrip("\r\n"))
    return TextEdit(Span(end, end), f"\n{indentation(source, line_start)}{line}")


def delete_line(source: SourceMap, line_start: int) -> TextEdit:
    """Removes a body line, but for a comment at its end."""
    whole, words = line_around(source.text, line_start), source.line_span(line_start)
    comment = source.text.find(";", words.end, whole.end)
    return TextEdit(whole if comment < 0 else Span(line_start, comment), "")


def replace_instruction(source: SourceMap, instruction: Instruction, *new: Operation | str) -> TextEdit:
    separator = "\n" + indentation(source, source.line_start(instruction))
    return TextEdit(source.span(instruction), separator.join(map(str, new)))


def delete_instruction(source: SourceMap, instruction: Instruction) -> TextEdit:
    span, line_start = source.span(instruction), source.line_start(instruction)
    return delete_line(source, line_start) if span == source.line_span(line_start) else TextEdit(span, "")


def replace_operand(source: SourceMap, instruction: Instruction, index: int, new: Operand | str) -> TextEdit:
    span = source.span((instruction, index))
    if isinstance(new, RegisterOperand):
        new = new.spelling(is_result=span.start < source.span(at_opcode(instruction)).start)
    return TextEdit(span, str(new))


def insert_operands(
    source: SourceMap, instruction: Instruction, index: int, operands: Iterable[Operand | str]
) -> TextEdit:
    written = ", ".join(map(str, operands))
    opcode = source.span(at_opcode(instruction))
    previous = source.span((instruction, index - 1)) if index else opcode
    if previous.start > opcode.start:
        return TextEdit(Span(previous.end, previous.end), f", {written}")
    following = source.text[opcode.end : source.span(instruction).end].lstrip()
    comma = "," if following and not following.startswith("::") else ""
    return TextEdit(Span(opcode.end, opcode.end), f" {written}{comma}")


def _add_live_ins(source: SourceMap, block: Block, names: str) -> TextEdit:
    if lines := source.live_in_lines(block):
        line = source.line_span(lines[-1])
        comma = "" if line.of(source.text).endswith(":") else ","
        return TextEdit(Span(line.end, line.end), f"{comma} {names}")
    if lines := source.successor_lines(block):
        return insert_line_after(source, lines[-1], f"liveins: {names}")
    return insert_line_before(source, source.line_start(block.instructions[0]), f"liveins: {names}")


def _set_successors(source: SourceMap, block: Block, weights: dict[Block, int | None]) -> list[TextEdit]:
    """The list needs a line to itself."""
    lines = source.successor_lines(block)
    if not all(source.text.startswith("successors", start) for start in lines):
        return []
    listed = zip(source.function.successors[block], source.successor_spans(block), strict=False)
    spellings = {to: text for to, (text, _) in listed}
    items = (
        spellings.get(to, str(to)) + ("" if weight is None else f"({weight:#010x})")
        for to, weight in weights.items()
    )
    line = f"successors: {', '.join(items)}".rstrip()
    if lines:
        return [
            TextEdit(source.line_span(lines[0]), line),
            *(delete_line(source, each) for each in lines[1:]),
        ]
    first = source.line_start(block.instructions[0])
    return [] if first == source.line_start(block) else [insert_line_before(source, first, line)]


def _class_spans(source: SourceMap, name: str) -> list[Span]:
    virtual = source.function.virtuals[name]
    spans = [declared] if (declared := declared_class_span(source, virtual)) else []
    for instruction, index in virtual.definitions + virtual.uses:
        operand = source.operand_syntax(instruction, index)
        if annotation := operand and operand.child("annotation"):
            spans.append(span_of(annotation.children[1]).shifted(source.line_start(instruction)))
    return spans


def _type_spans(source: SourceMap, name: str) -> list[Span]:
    virtual = source.function.virtuals[name]
    spans = []
    for instruction, index in virtual.definitions + virtual.uses:
        register = instruction.register(index)
        operand = source.operand_syntax(instruction, index) if register and register.type else None
        if typed := operand and operand.child("typed"):
            spans.append(span_of(typed).shifted(source.line_start(instruction)))
    return spans


def _convert(source: SourceMap, change: Convert) -> list[TextEdit]:
    """A new register is on the bank of the one that it replaces, or else on that of the result."""
    instruction, indices, opcode, type = change
    function, start = source.function, source.line_start(instruction)
    names: dict[str, str] = {}
    lines, edits = [], []
    for index in indices:
        operand = instruction.operands[index]
        if operand.text not in names:
            name = names[operand.text] = f"%{first_free_number(function) + len(names)}"
            virtuals = filter(None, (function.virtual_at(instruction, each) for each in (index, 0)))
            bank = next((each.bank.name for each in virtuals if each.bank), "_")
            argument = operand.text if isinstance(operand, RegisterOperand) else f"i{type.bits} {operand}"
            lines.append(f"{name}:{bank}({type}) = {opcode} {argument}")
        edits.append(replace_operand(source, instruction, index, names[operand.text]))
    is_first_on_line = source.span(instruction).start == start
    return [*edits_for(source, InsertLines(instruction, lines)), *edits] if is_first_on_line else []


def _set_key(source: SourceMap, key: str, value: str) -> list[TextEdit]:
    if written := source.header.get(key):
        return [TextEdit(written.span, value)]
    start = source.text.rfind("\nbody:", 0, source.body_span.start) + 1
    return [TextEdit(Span(start, start), f"{key}: {value}\n")] if start else []
