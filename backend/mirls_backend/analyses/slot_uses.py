"""What a function does with its stack objects."""

from typing import NamedTuple

from mirls_backend.facets.accesses import Accesses, SlotAccess
from mirls_backend.model import Block, FrameIndex, Function, Instruction, analysis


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
    facet = Accesses.of(function.target)
    for block in function.blocks:
        for instruction in _naming_slots(block):
            if accesses := facet.slot_accesses(function, instruction):
                uses.accesses[instruction] = accesses
            _note_escapes(instruction, accesses, uses.escaped)
    return uses


@analysis
def _naming_slots(block: Block) -> list[Instruction]:
    return [
        each
        for each in block.instructions
        if each.operation.references and _names_a_slot(each) and not each.is_debug
    ]


def _names_a_slot(instruction: Instruction) -> bool:
    for reference in instruction.operation.references:
        if reference.kind in ("STACK_SLOT", "FIXED_SLOT"):
            return True
    return False


def _note_escapes(instruction: Instruction, accesses: list[SlotAccess], escaped: set[str]) -> None:
    bases, stored = [], []
    for use in accesses:
        bases.append(use.access.base)
        if use.access.is_store:
            stored.append(use.slot.slot)
    for index, operand in enumerate(instruction.operands):
        if type(operand) is FrameIndex and index not in bases:
            escaped.add(operand.slot)
    for memory in instruction.operation.memory_operands:
        if memory.is_store and memory.slot and memory.slot not in stored:
            escaped.add(memory.slot)
