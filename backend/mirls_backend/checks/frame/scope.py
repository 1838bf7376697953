"""Which functions the rules about a frame that has been laid out apply to."""

from itertools import chain
from typing import TYPE_CHECKING

from mirls_backend.analyses.special_registers import saved_registers
from mirls_backend.analyses.stages import has_frame, has_run, is_printed, is_resumed, is_stage_named
from mirls_backend.model import Function, Instruction, RegisterOperand

if TYPE_CHECKING:
    from mirls_backend.analyses.frame.flow import FrameFlow


def is_frame_checked(function: Function) -> bool:
    if not has_frame(function) or not _is_meant_to_run(function):
        return False
    broken = function.broken
    if broken.labels or broken.successors or broken.frame or broken.header:
        return False
    has_open_bundle = broken.blocks - {each.block for each in broken.instructions}
    if has_open_bundle or not all(_is_mere_arithmetic(function, each) for each in broken.instructions):
        return False
    from mirls_backend.analyses.frame.flow import frame_flow

    flow = frame_flow(function)
    return flow is not None and not (flow.machine.has_forgotten or _is_fragment(flow))


def _is_mere_arithmetic(function: Function, instruction: Instruction) -> bool:
    """Whatever is wrong with it, the frame is the same. llc cannot read back all the sums that it prints."""
    opcode, tables = instruction.opcode, function.target.tables
    if not tables.has_opcode(opcode.name) or opcode.may_load or opcode.may_store or opcode.is_terminator:
        return False
    if not instruction.register(0):
        return False
    pointer = tables.stack_pointer.units if tables.stack_pointer else 0
    registers = (each for each in instruction.operands if isinstance(each, RegisterOperand))
    return not (opcode.is_call or opcode.is_meta or instruction.operation.flags) and not any(
        each.physical.units & pointer if each.physical else each.text != "$noreg" for each in registers
    )


def _is_fragment(flow: "FrameFlow") -> bool:
    """Whether the code shows no sign of a frame, though the header has one or a single pass is tested."""
    function, first = flow.function, flow.entry_stack_pointer
    is_test = is_stage_named(function) and not is_resumed(function)
    if not (is_test or function.frame.info.get("stackSize") or saved_registers(function)):
        return False
    # Offsets in a hand-written body may count from a stack pointer that the missing prologue has moved.
    lacks_prologue = bool(function.frame.info.get("stackSize")) and not is_printed(function)
    for trace in flow.traces.values():
        touches = () if lacks_prologue else trace.touches
        reached = (each.address for each in touches if each.address and each.address.is_on_stack)
        pointers = (state.stack_pointer for _, state in trace.stops)
        if any(each != first for each in chain([trace.end.stack_pointer], reached, pointers)):
            return False
    return True


def _is_meant_to_run(function: Function) -> bool:
    """The test of one pass is often cut down by hand, with no care for the rest of the frame."""
    if function.frame.info.get("isCalleeSavedInfoValid") or not is_stage_named(function):
        return True
    return is_resumed(function) and has_run(function, "prologepilog") is True
