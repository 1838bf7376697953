"""What spilling a register must prove. They work like those in `conditions`."""

from mirls_backend.analyses.opcodes import has_any_opcode
from mirls_backend.analyses.special_registers import has_prologue
from mirls_backend.analyses.stages import Milestone
from mirls_backend.model import Function, analysis
from mirls_backend.model.compilation import attributes_of
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.conditions import still_to_come
from mirls_backend.rewrites.operations import use
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.values import mentions


def frame_is_open(function: Function) -> None:
    """A new frame index would still be resolved."""
    if obstacle := obstacle_to_new_slot(function):
        raise Unsafe(obstacle)
    still_to_come(function, Milestone.FRAME_LAYOUT, "a new slot may never get an address")


@analysis
def obstacle_to_new_slot(function: Function) -> str | None:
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
    tables = function.target.tables
    is_dynamic = any(slot.kind == "variable-sized" for slot in function.frame.objects.values())
    if is_dynamic or has_any_opcode(function, (tables.call_frame_setup, tables.call_frame_destroy)):
        return False
    stack_pointer = use(tables.stack_pointer)
    others = (each for each in function.instructions() if not (each.is_debug or each.opcode.is_call))
    named = [operand for each in others for _, operand in mentions(each, stack_pointer)]
    has_calls = any(instruction.opcode.is_call for instruction in function.instructions())
    return any(operand.is_def or not has_calls for operand in named)
