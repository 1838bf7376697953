"""What a function does with its stack objects."""

from typing import NamedTuple

from mirls_backend.model import FrameIndex, Function, Instruction, analysis
from mirls_backend.targets.common.accesses import Accesses, SlotAccess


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
        for instruction in block.instructions:
            if _names_a_slot(instruction) and not instruction.is_debug:
                accesses = facet.slot_accesses(instruction)
                if accesses:
                    uses.accesses[instruction] = accesses
                uses.escaped.update(_unexplained(instruction, accesses))
    return uses


def _names_a_slot(instruction: Instruction) -> bool:
    for reference in instruction.form.references:  # noqa: SIM110 - a generator would cost more than the test
        if reference.kind.endswith("_SLOT"):
            return True
    return False


def _unexplained(instruction: Instruction, accesses: list[SlotAccess]) -> list[str]:
    bases = [use.access.base for use in accesses]
    slots = [
        operand.slot
        for index, operand in enumerate(instruction.operands)
        if isinstance(operand, FrameIndex) and index not in bases
    ]
    stored = [use.slot.slot for use in accesses if use.access.is_store]
    named = (memory.slot for memory in instruction.memory_operands if memory.is_store)
    slots += (slot for slot in named if slot and slot not in stored)
    return slots
