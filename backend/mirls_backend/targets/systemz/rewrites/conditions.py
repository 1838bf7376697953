"""What only SystemZ's rewrites must prove.

They work like those in `mirls_backend.rewrites.conditions`.
"""

from mirls_backend.analyses.memory import Location, is_same_location, may_overlap
from mirls_backend.analyses.special_registers import has_prologue
from mirls_backend.analyses.stages import Milestone
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.model.compilation import attributes_of
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.cc_conditions import ConditionCode
from mirls_backend.rewrites.conditions import still_to_come
from mirls_backend.rewrites.operations import use
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.values import mentions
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


def frame_is_open(function: Function) -> None:
    """A new frame index would still be resolved."""
    if obstacle := _obstacle_to_new_slot(function):
        raise Unsafe(obstacle)
    still_to_come(function, Milestone.FRAME_LAYOUT, "a new slot may never get an address")


@analysis
def _obstacle_to_new_slot(function: Function) -> str | None:
    frame = function.frame
    has_offsets = any(slot.offset and not slot.is_fixed for slot in frame.objects.values())
    has_setup = any("frame-setup" in instruction.operation.flags for instruction in function.instructions())
    is_laid_out = frame.info.get("stackSize") or has_prologue(function) or has_offsets or has_setup
    if is_laid_out or _manages_stack(function):
        return "the frame has been laid out, so a new slot would never get an address"
    if "naked" in attributes_of(function):
        return "a `naked` function gets no frame"
    if frame.info.get("savePoint"):
        return "the frame exists only from the `savePoint` on"
    for instruction in function.instructions():
        if instruction.opcode.is_return and not instruction.opcode.is_barrier:
            return f"the conditional return on {line_of(instruction)} leaves no room for an epilogue"
    return None


def _manages_stack(function: Function) -> bool:
    """Before layout, only a dynamic alloca moves the stack pointer, and besides only calls need it."""
    if any(slot.kind == "variable-sized" for slot in function.frame.objects.values()):
        return False
    stack_pointer = use(function.target.tables.stack_pointer)
    named = [
        o for each in function.instructions() if not each.is_debug for _, o in mentions(each, stack_pointer)
    ]
    has_calls = any(instruction.opcode.is_call for instruction in function.instructions())
    return any(operand.is_def or not has_calls for operand in named)
