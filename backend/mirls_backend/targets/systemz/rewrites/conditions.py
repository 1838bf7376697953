"""What SystemZ's rewrites must prove about memory and the condition code.

They work like those in `mirls_backend.rewrites.conditions`.
"""

from mirls_backend.analyses.live_registers import is_conditional, may_be_live_after, reads
from mirls_backend.analyses.memory import Location, is_private, is_same_location, may_overlap
from mirls_backend.analyses.special_registers import has_prologue
from mirls_backend.analyses.stages import Milestone
from mirls_backend.model import FrameIndex, Function, Instruction, Target, analysis
from mirls_backend.model.compilation import attributes_of
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.conditions import still_to_come
from mirls_backend.rewrites.operations import use
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.values import between, mentions, writes
from mirls_backend.tables import Register
from mirls_backend.targets.systemz.addresses import SHORT_DISPLACEMENTS, addresses_of
from mirls_backend.targets.systemz.condition_codes import condition_of, writes_cc
from mirls_backend.targets.systemz.possible_codes import obstacle_to_inverting
from mirls_backend.targets.systemz.rewrites.places import place_at


def ordinary_access(place: Location) -> None:
    """It may be moved, narrowed or done a byte at a time."""
    instruction = place.instruction
    if not (instruction.memory_operands or place.is_spill_slot):
        raise Unsafe(f"{line_of(instruction)} has no memory operand, so it may be volatile")
    if len(instruction.memory_operands) > 1:
        raise Unsafe(f"{line_of(instruction)} has several memory operands")
    for operand in instruction.memory_operands:
        if operand.orderings or "volatile" in operand.flags:
            raise Unsafe(
                f"the access on {line_of(instruction)} is {'atomic' if operand.orderings else 'volatile'}"
            )


def described_access(place: Location) -> None:
    """Its memory operand vouches for it."""
    memory = place.instruction.memory_operands
    if not memory or memory[0].size != place.size:
        raise Unsafe(f"the memory operand on {line_of(place.instruction)} is not of {place.size} bytes")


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


def source_unchanged(function: Function, source: Location, last: Instruction) -> None:
    """Reading the place at `last` gives what its own instruction read."""
    stack_pointer = use(function.target.tables.stack_pointer)
    for instruction in between(source.instruction, last):
        opcode = instruction.opcode
        if opcode.is_call:
            raise Unsafe(f"the call on {line_of(instruction)} may overwrite the source")
        if instruction.is_inline_asm or opcode.has_side_effects or opcode.name.startswith("LIFETIME_"):
            raise Unsafe(f"the side effects of {line_of(instruction)} may overwrite the source")
        if any(operand.orderings for operand in instruction.memory_operands):
            raise Unsafe(f"the load cannot be moved past the atomic access on {line_of(instruction)}")
        if opcode.may_store and _may_write(function, instruction, source):
            raise Unsafe(f"the store on {line_of(instruction)} may overwrite the source")
        if any(operand.is_def for _, operand in mentions(instruction, stack_pointer)):
            raise Unsafe(f"{line_of(instruction)} moves the stack pointer in between")


def cc_dead_after(function: Function, instruction: Instruction, opcode_name: str) -> None:
    if may_be_live_after(function, instruction, cc_of(function.target)):
        raise Unsafe(
            f"`{opcode_name}` sets the condition code, which is still needed after {line_of(instruction)}"
        )


def cc_not_live_out(function: Function, compare: Instruction) -> None:
    if may_be_live_after(function, compare.block.instructions[-1], cc_of(function.target)):
        raise Unsafe(f"another block may test the condition code of {line_of(compare)}")


def single_cc_reader(function: Function, compare: Instruction, reader: Instruction) -> None:
    for other in cc_readers(function, compare):
        if other is not reader:
            raise Unsafe(f"{line_of(other)} tests the condition code too")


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


def cc_of(target: Target) -> Register:
    register = target.tables.register("cc")
    assert register is not None
    return register


def tests_cc(function: Function, instruction: Instruction) -> bool:
    condition = condition_of(instruction.opcode)
    return bool(condition and condition.valid is not None) or reads(
        function, instruction, cc_of(function.target)
    )


def touches_cc(function: Function, instruction: Instruction) -> bool:
    return tests_cc(function, instruction) or writes(function, instruction, use(cc_of(function.target)))


def cc_readers(function: Function, compare: Instruction) -> list[Instruction]:
    """Every instruction that tests its condition code. It is proved that there is no other."""
    instructions, readers = compare.block.instructions, []
    for index in range(compare.index + 1, len(instructions)):
        instruction = instructions[index]
        if not function.is_sound(instruction) or instruction.is_bundled:
            raise Unsafe(f"{line_of(instruction)} may test the condition code")
        if tests_cc(function, instruction):
            readers.append(instruction)
        if instruction.opcode.name == "INLINEASM_BR" or instruction.opcode.is_branch:
            cc_not_live_out(function, compare)
        if writes_cc(instruction) and not is_conditional(instruction):
            return readers
    cc_not_live_out(function, compare)
    return readers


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


def _may_write(function: Function, store: Instruction, source: Location) -> bool:
    addresses = addresses_of(store.opcode)
    places = [
        place_at(function, store, address)
        for address in addresses[: 1 if store.opcode.name == "MVC" else None]
    ]
    if places and None not in places:
        return any(may_overlap(function, source, place) for place in places if place)
    names_slot = any(isinstance(operand, FrameIndex) for operand in store.operands)
    return names_slot or not (source.is_symbolic and is_private(function, source))
