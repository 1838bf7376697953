"""The text edits that carry out a rewrite."""

from collections import Counter
from itertools import accumulate

from mirls_backend.model import (
    Block,
    Instruction,
    Operand,
    Operation,
    RegisterOperand,
    Site,
)
from mirls_backend.model.place import at_opcode
from mirls_backend.rewrites.rewrite import Rewrite
from mirls_backend.source.declared_classes import declared_class_span
from mirls_backend.source.edits import (
    delete_instruction,
    indentation,
    insert_line_after,
    insert_line_before,
    replace_instruction,
    replace_operand,
)
from mirls_backend.source.header_edits import append_entries, call_offsets
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span


def edits_of(source: SourceMap, rewrite: Rewrite) -> tuple[TextEdit, ...]:
    edits = [
        insert_line_after(source, source.line_start(earlier), str(operation))
        for earlier, operation in rewrite.after
    ]
    edits += [append_line(source, block, str(operation)) for block, operation in rewrite.at_end]
    edits += [line_before(source, later, str(operation)) for later, operation in rewrite.before]
    edits += [
        TextEdit(source.span(at_opcode(instruction)), name) for instruction, name in rewrite.opcodes.items()
    ]
    for instruction, operations in rewrite.replacements.items():
        written = [_with_classes(rewrite, operation) for operation in operations]
        edits.append(
            replace_instruction(source, instruction, *written)
            if operations
            else delete_instruction(source, instruction)
        )
    for (instruction, index), operand in (_annotated_sites(rewrite) | rewrite.operands).items():
        if instruction not in rewrite.replacements:
            edits.append(replace_operand(source, instruction, index, _with_class(rewrite, operand)))
    for (block, old), new in rewrite.live_ins.items():
        starts = (span.start for name, span in source.live_in_spans(block) if name == f"${old.name}")
        edits += [TextEdit(Span(start + 1, start + 1 + len(old.name)), new.name) for start in starts]
    return tuple(
        sorted(
            [*edits, *_header_edits(source, rewrite), *call_offset_edits(source, _growth(rewrite))],
            key=lambda edit: edit.span,
        )
    )


def _annotated_sites(rewrite: Rewrite) -> dict[Site, Operand]:
    virtuals = [rewrite.function.virtuals[name] for name in rewrite.narrowed]
    sites = [site for virtual in virtuals for site in (*virtual.definitions, *virtual.uses)]
    operands = {(instruction, index): instruction.register(index) for instruction, index in sites}
    return {site: operand for site, operand in operands.items() if operand and operand.annotation}


def _with_class(rewrite: Rewrite, operand: Operand) -> Operand:
    if isinstance(operand, RegisterOperand) and operand.annotation and operand.text in rewrite.narrowed:
        operand = operand.copy()
        operand.annotation = rewrite.narrowed[operand.text]
    return operand


def _with_classes(rewrite: Rewrite, operation: Operation) -> Operation:
    operands = [_with_class(rewrite, operand) for operand in operation.operands]
    return Operation.of(
        operation.opcode, operands, operation.memory_operands, operation.flags, operation.trailers
    )


def _header_edits(source: SourceMap, rewrite: Rewrite) -> list[TextEdit]:
    function = rewrite.function
    slots = [
        f"{{ id: {name.partition('.')[2]}, type: spill-slot, size: {size}, alignment: {alignment}"
        + (", stack-id: scalable-vector }" if is_scalable else " }")
        for name, (size, alignment, is_scalable) in rewrite.new_slots.items()
    ]
    edits = [append_entries(source, "stack", slots)] if slots else []
    if rewrite.new_registers and any(declared_class_span(source, v) for v in function.virtuals.values()):
        entries = [f"{{ id: {name[1:]}, class: {c.name} }}" for name, c in rewrite.new_registers.items()]
        edits.append(append_entries(source, "registers", entries))
    for name, register_class in rewrite.narrowed.items():
        if name in function.virtuals and (span := declared_class_span(source, function.virtuals[name])):
            edits.append(TextEdit(span, register_class.name))
    return edits


def _growth(rewrite: Rewrite) -> Counter[Instruction]:
    """A replaced call is the last new operation."""
    growth = Counter(
        {instruction: len(operations) - 1 for instruction, operations in rewrite.replacements.items()}
    )
    growth.update(instruction for instruction, _ in rewrite.before)
    for earlier, _ in rewrite.after:
        growth.update(earlier.block.instructions[earlier.index + 1 : earlier.index + 2])
    return growth


def call_offset_edits(source: SourceMap, growth: Counter[Instruction]) -> list[TextEdit]:
    """The header counts instructions to point at a call. `growth` has how many come just before each."""
    edits = []
    for block in {instruction.block for instruction in growth} & call_offsets(source).keys():
        shifts = [*accumulate(growth[instruction] for instruction in block.instructions)]
        for span, offset in call_offsets(source)[block]:
            if shifts[offset]:
                edits.append(TextEdit(span, str(offset + shifts[offset])))
    return edits


def line_before(source: SourceMap, instruction: Instruction, text: str) -> TextEdit:
    line_start = source.line_start(instruction)
    if line_start != source.line_start(instruction.block):
        return insert_line_before(source, line_start, text)
    start = source.span(instruction).start
    return TextEdit(Span(start, start), f"{text}\n{indentation(source, line_start)}  ")


def append_line(source: SourceMap, block: Block, text: str) -> TextEdit:
    lines = [
        *source.successor_lines(block),
        *source.live_in_lines(block),
        *map(source.line_start, block.instructions[-1:]),
    ]
    if not lines:
        return insert_line_after(source, source.line_start(block), f"  {text}")
    return insert_line_after(source, max(lines), text)
