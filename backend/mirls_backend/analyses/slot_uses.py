"""What a function does with its stack objects."""

from collections.abc import Container, Mapping

from mirls_backend.facets.accesses import Accesses, SlotAccess
from mirls_backend.model import Block, FrameIndex, Function, Instruction, Operation, StackObject, analysis
from mirls_backend.model.memo import analysis_given
from mirls_grammar.named_tuple import NamedTuple


class SlotUses(NamedTuple):
    accesses: dict[Instruction, list[SlotAccess]]
    """In the order of the text."""
    escaped: set[str]
    """The slots that may be written in ways that `accesses` does not show."""


@analysis
def slot_uses(function: Function) -> SlotUses:
    uses = SlotUses({}, set())
    if not function.frame.objects:
        return uses
    frame = Accesses.of(function.target), function.frame.objects
    for block in function.blocks:
        own = (
            _uses(block, *frame, function.broken.instructions)
            if block in function.broken.blocks
            else _sound_uses(block, frame)
        )
        if own:
            uses.accesses.update(own.accesses)
            uses.escaped.update(own.escaped)
    return uses


@analysis_given
def _sound_uses(block: Block, frame: tuple[Accesses, Mapping[str, StackObject]]) -> SlotUses | None:
    return _uses(block, *frame, ())


def _uses(
    block: Block, facet: Accesses, objects: Mapping[str, StackObject], broken: Container[Instruction]
) -> SlotUses | None:
    """None if it names no slot."""
    uses = None
    for instruction in block.instructions:
        operation = instruction.operation
        if operation.references and _names_a_slot(operation) and not operation.opcode.is_debug:
            uses = uses or SlotUses({}, set())
            accesses = [] if instruction in broken else facet.slot_accesses(objects, instruction)
            if accesses:
                uses.accesses[instruction] = accesses
            _note_escapes(instruction, accesses, uses.escaped)
    return uses


def _names_a_slot(operation: Operation) -> bool:
    for memory in operation.memory_operands:
        if memory.slot:
            return True
    return operation.template.has_slots


def _note_escapes(instruction: Instruction, accesses: list[SlotAccess], escaped: set[str]) -> None:
    bases, stored = [], []
    for use in accesses:
        bases.append(use.access.base)
        if use.access.is_store:
            stored.append(use.slot.slot)
    for index in instruction.operation.template.referring:
        operand = instruction.operands[index]
        if type(operand) is FrameIndex and index not in bases:
            escaped.add(operand.slot)
    for memory in instruction.operation.memory_operands:
        if memory.is_store and memory.slot and memory.slot not in stored:
            escaped.add(memory.slot)
