"""What only SystemZ's rewrites must prove.

They work like those in `mirls_backend.rewrites.conditions`.
"""

from mirls_backend.analyses.memory import Location, is_same_location, may_overlap
from mirls_backend.model import Function, Instruction
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.cc_conditions import ConditionCode
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.targets.systemz.addresses import SHORT_DISPLACEMENTS
from mirls_backend.targets.systemz.condition_codes import condition_of
from mirls_backend.targets.systemz.possible_codes import obstacle_to_inverting


class _SystemZConditionCode(ConditionCode):
    def is_tested_by(self, function: Function, instruction: Instruction) -> bool:
        # A conditional call need not name its implicit operands.
        condition = condition_of(instruction.opcode)
        return bool(condition and condition.valid is not None) or super().is_tested_by(function, instruction)


CC = _SystemZConditionCode("cc")


def short_address(place: Location, opcode_name: str) -> None:
    """An opcode with a 12-bit displacement and no index can name it."""
    if place.index_register:
        raise Unsafe(f"`{opcode_name}` has no index register, and {line_of(place.instruction)} uses one")
    if place.displacement not in SHORT_DISPLACEMENTS:
        raise Unsafe(f"`{opcode_name}` takes displacements from 0 to 4095, not {place.displacement}")


def no_partial_overlap(function: Function, source: Location, destination: Location) -> None:
    """A copy that goes a byte at a time does not read what it has written."""
    if may_overlap(function, source, destination) and not is_same_location(source, destination):
        raise Unsafe("the source and the destination may overlap in part")


def invertible(function: Function, reader: Instruction, valid: int) -> None:
    """Its mask can be taken from the valid mask to give the opposite condition."""
    if obstacle := obstacle_to_inverting(function, reader, valid):
        raise Unsafe(obstacle)
