"""The memory that an instruction accesses, and whether two accesses may meet."""

from typing import NamedTuple

from mirls_backend.model import (
    FrameIndex,
    Function,
    Immediate,
    Instruction,
    LowLevelType,
    MemoryOperand,
    Operand,
    RegisterOperand,
    StackObject,
    analysis,
)
from mirls_backend.rewrites.conditions import has_errors
from mirls_backend.rewrites.operations import opcode_named, use
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.values import is_same, read_at, result_of
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.addresses import Address, access_size, addresses_of, opcode_for_offset
from mirls_backend.targets.systemz.moves import plain_load_size, plain_store_size


class Place(NamedTuple):
    instruction: Instruction
    base: FrameIndex | RegisterOperand
    displacement: int
    index_register: RegisterOperand | None
    size: int | None
    slot: StackObject | None
    """The frame object that holds all of it."""

    @property
    def is_spill_slot(self) -> bool:
        return self.slot is not None and self.slot.is_spill_slot

    @property
    def is_symbolic(self) -> bool:
        """Whether its base is a slot that frame layout has yet to place."""
        return isinstance(self.base, FrameIndex)

    @property
    def is_private(self) -> bool:
        """Whether no pointer can reach it. A fixed slot may lie within any other object of the caller's."""
        function = self.instruction.function
        if self.slot is None or not self.slot.is_spill_slot or self.slot.is_fixed or has_errors(function):
            return False
        return self.slot.slot not in _slots_with_address_taken(function)

    def operands(self, offset: int = 0) -> list[Operand]:
        """Base and displacement."""
        return [self.base, Immediate(self.displacement + offset)]


def place_at(instruction: Instruction, address: Address) -> Place | None:
    """None if the address has a symbolic part."""
    base, displacement = instruction.operands[address.base], instruction.immediate(address.displacement)
    index = None if address.index is None else instruction.register(address.index)
    if displacement is None or not isinstance(base, FrameIndex | RegisterOperand):
        return None
    if address.index is not None and index is None:
        return None
    index = index if index and (index.physical or index.virtual) else None
    size = access_size(instruction, address)
    slot = None if index else _slot_at(instruction, base, displacement, size or 1)
    return Place(instruction, base, displacement, index, size, slot)


def plain_load(instruction: Instruction) -> Place | None:
    is_plain = plain_load_size(instruction.opcode) and instruction.register(0)
    return place_at(instruction, addresses_of(instruction.opcode)[0]) if is_plain else None


def plain_store(instruction: Instruction) -> Place | None:
    is_plain = plain_store_size(instruction.opcode) and instruction.register(0)
    return place_at(instruction, addresses_of(instruction.opcode)[0]) if is_plain else None


def opcode_reaching(place: Place, name: str, offset: int = 0) -> Opcode:
    """The form of an opcode that holds the displacement. Frame lowering sees to that for a frame index."""
    function, displacement = place.instruction.function, place.displacement + offset
    wanted = opcode_named(function, name)
    opcode = opcode_for_offset(function.target.tables, wanted, displacement)
    if opcode is None and not isinstance(place.base, FrameIndex):
        raise Unsafe(f"`{name}` cannot hold the displacement {displacement}")
    return opcode or wanted


def has_same_base(first: Place, second: Place) -> bool:
    if first.index_register or second.index_register:
        return False
    if isinstance(first.base, FrameIndex) and isinstance(second.base, FrameIndex):
        return first.base.slot == second.base.slot
    if isinstance(first.base, RegisterOperand) and isinstance(second.base, RegisterOperand):
        return is_same(first.base, second.base)
    return False


def is_same_place(first: Place, second: Place) -> bool:
    return has_same_base(first, second) and (first.displacement, first.size) == (
        second.displacement,
        second.size,
    )


def may_overlap(first: Place, second: Place) -> bool:
    """A base register must hold the same at both instructions."""
    if has_same_base(first, second):
        return _ranges_meet(first.displacement, first.size, second.displacement, second.size)
    if first.slot and second.slot:
        return _slots_meet(
            first.slot, second.slot, is_laid_out=not (first.is_symbolic and second.is_symbolic)
        )
    return not (_is_out_of_reach(first, second) or _is_out_of_reach(second, first))


def slot_access(place: Place, verb: str, offset: int = 0, size: int | None = None) -> MemoryOperand:
    """The memory operand for a "load", "store" or "load store" of a place in a slot, or of a part of it."""
    assert place.slot is not None and place.size is not None
    size = size or place.size
    own = place.instruction.memory_operands
    if own and size == place.size and verb != "load store":
        return own[0]
    if isinstance(place.base, FrameIndex):
        return slot_memory_operand(
            verb, place.slot.slot, size, place.slot.alignment, place.displacement + offset
        )
    if own[0].size == place.size:
        return slot_memory_operand(verb, place.slot.slot, size, place.slot.alignment, own[0].offset + offset)
    # The operand covers more than the access, and does not say which part that is.
    return slot_memory_operand(verb, place.slot.slot, place.slot.size, place.slot.alignment)


def slot_memory_operand(verb: str, slot: str, size: int, alignment: int, offset: int = 0) -> MemoryOperand:
    preposition = {"load": "from", "store": "into"}.get(verb, "on")
    alignment = min(alignment, offset & -offset or alignment)
    words = f"{verb} (s{size * 8}) {preposition} {slot}" + (f" + {offset}" if offset else "")
    words += f", align {alignment}" if alignment < size else ""
    return MemoryOperand(f"({words})", "load" in verb, "store" in verb, LowLevelType(size * 8), slot=slot)


def _slot_at(
    instruction: Instruction, base: FrameIndex | RegisterOperand, displacement: int, size: int
) -> StackObject | None:
    objects = instruction.function.frame.objects
    if isinstance(base, FrameIndex):
        slot = objects.get(base.slot)
        return slot if slot and 0 <= displacement <= slot.size - size else None
    # Once the frame is laid out, only the memory operand tells which slot is meant.
    memory = instruction.memory_operands
    if (
        len(memory) != 1
        or len(addresses_of(instruction.opcode)) != 1
        or not _is_frame_register(instruction, base)
    ):
        return None
    slot = objects.get(memory[0].slot or "")
    return slot if slot and 0 <= memory[0].offset <= slot.size - size else None


def _is_frame_register(instruction: Instruction, base: RegisterOperand) -> bool:
    tables = instruction.function.target.tables
    return base.physical is not None and base.physical in (tables.stack_pointer, tables.frame_pointer)


def _is_out_of_reach(private: Place, other: Place) -> bool:
    if private.slot is None or not private.is_private or isinstance(other.base, FrameIndex):
        return False
    if private.is_symbolic:
        return True
    instruction, memory = other.instruction, other.instruction.memory_operands
    function, stack_pointer = instruction.function, instruction.function.target.tables.stack_pointer
    named = [function.frame.objects.get(operand.slot) for operand in memory if operand.slot]
    if other.base.physical is stack_pointer or any(
        slot is None or _slots_meet(slot, private.slot, is_laid_out=True) for slot in named
    ):
        return False
    # Any register may point at the slot by now, unless the access says what it is for.
    if len(memory) >= len(addresses_of(instruction.opcode)) and all(map(_names_a_place, memory)):
        return True
    assert isinstance(private.base, RegisterOperand)
    return private.base.physical is stack_pointer and not _computes_frame_address(function)


def _names_a_place(operand: MemoryOperand) -> bool:
    return operand.pointee not in ("", "stack", "unknown-address") and not operand.pointee.startswith("`")


def _slots_meet(one: StackObject, other: StackObject, *, is_laid_out: bool) -> bool:
    has_offsets = is_laid_out or (one.is_fixed and other.is_fixed)
    return one is other or (has_offsets and _ranges_meet(one.offset, one.size, other.offset, other.size))


def _ranges_meet(start: int, size: int | None, other_start: int, other_size: int | None) -> bool:
    return not size or not other_size or (start < other_start + other_size and other_start < start + size)


@analysis
def _slots_with_address_taken(function: Function) -> set[str]:
    taken = set()
    for instruction in function.instructions():
        opcode = instruction.opcode
        is_access = (opcode.may_load or opcode.may_store) and not opcode.is_variadic
        if instruction.operation.references and not is_access and not instruction.is_debug:
            taken |= {operand.slot for operand in instruction.operands if isinstance(operand, FrameIndex)}
    return taken


@analysis
def _computes_frame_address(function: Function) -> bool:
    """Whether the stack pointer is read for more than to access the frame, to move it or to save it."""
    stack_pointer = use(function.target.tables.stack_pointer)
    for instruction in function.instructions():
        opcode, result = instruction.opcode, result_of(instruction)
        if instruction.is_debug or opcode.name == "STMG" or (result and is_same(result, stack_pointer)):
            continue
        is_access = opcode.may_load or opcode.may_store
        bases = {address.base for address in addresses_of(opcode) if is_access}
        if not bases.issuperset(read_at(instruction, stack_pointer)):
            return True
    return False
