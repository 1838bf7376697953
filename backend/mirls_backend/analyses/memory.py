"""The memory that an instruction accesses, and whether two accesses may meet."""

from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.model import (
    FrameIndex,
    Function,
    Immediate,
    Instruction,
    MemoryOperand,
    Operand,
    RegisterOperand,
    StackObject,
    Target,
    analysis,
)
from mirls_grammar.named_tuple import NamedTuple


class Location(NamedTuple):
    """Where one instruction reads or writes."""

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

    def operands(self, offset: int = 0) -> list[Operand]:
        """Base and displacement."""
        return [self.base, Immediate(self.displacement + offset)]


def location_at(
    function: Function,
    instruction: Instruction,
    base: int,
    displacement: int | None,
    index: int | None,
    size: int | None,
) -> Location | None:
    """`base` and `index` are positions among the operands. None if the address has a symbolic part."""
    start = instruction.operands[base]
    register = None if index is None else instruction.register(index)
    if displacement is None or not isinstance(start, (FrameIndex, RegisterOperand)):
        return None
    if index is not None and register is None:
        return None
    register = register if register and (register.physical or register.virtual) else None
    slot = None if register else _slot_at(function, instruction, start, displacement, size or 1)
    return Location(instruction, start, displacement, register, size, slot)


def location_of_access(function: Function, instruction: Instruction, access: Access) -> Location | None:
    """Where its distance from the base is not a constant, it has no size, and so may lie at any."""
    if access.offset is not None:
        return location_at(function, instruction, access.base, access.offset, None, access.size)
    base = instruction.operands[access.base]
    if not isinstance(base, (FrameIndex, RegisterOperand)):
        return None
    return Location(instruction, base, 0, None, None, None)


def locations_of(function: Function, instruction: Instruction) -> list[Location | None]:
    """All that a sound instruction reads or writes; none if the target does not say."""
    accesses = Accesses.of(function.target).accesses(instruction)
    return [location_of_access(function, instruction, access) for access in accesses]


def stored_locations(function: Function, instruction: Instruction) -> list[Location | None]:
    accesses = Accesses.of(function.target).accesses(instruction)
    return [location_of_access(function, instruction, access) for access in accesses if access.is_store]


def is_private(function: Function, location: Location) -> bool:
    """Whether no pointer can reach it. A fixed slot may lie within any other object of the caller's."""
    slot, broken = location.slot, function.broken
    if slot is None or not slot.is_spill_slot or slot.is_fixed or broken.blocks or broken.header:
        return False
    return slot.slot not in _slots_with_address_taken(function)


def has_same_base(first: Location, second: Location) -> bool:
    if first.index_register or second.index_register:
        return False
    if isinstance(first.base, FrameIndex) and isinstance(second.base, FrameIndex):
        return first.base.slot == second.base.slot
    if isinstance(first.base, RegisterOperand) and isinstance(second.base, RegisterOperand):
        return first.base.is_same(second.base)
    return False


def is_same_location(first: Location, second: Location) -> bool:
    return has_same_base(first, second) and (first.displacement, first.size) == (
        second.displacement,
        second.size,
    )


def may_overlap(function: Function, first: Location, second: Location) -> bool:
    """A base register must hold the same at both instructions."""
    if has_same_base(first, second):
        return _ranges_meet(first.displacement, first.size, second.displacement, second.size)
    if first.slot and second.slot:
        return _slots_meet(
            first.slot, second.slot, is_laid_out=not (first.is_symbolic and second.is_symbolic)
        )
    return not (_is_out_of_reach(function, first, second) or _is_out_of_reach(function, second, first))


def _slot_at(
    function: Function,
    instruction: Instruction,
    base: FrameIndex | RegisterOperand,
    displacement: int,
    size: int,
) -> StackObject | None:
    objects = function.frame.objects
    if isinstance(base, FrameIndex):
        slot = objects.get(base.slot)
        return slot if slot and 0 <= displacement <= slot.size - size else None
    # Once the frame is laid out, only the memory operand tells which slot is meant.
    memory = instruction.memory_operands
    if (
        len(memory) != 1
        or len(_bases(function, instruction)) != 1
        or not _is_frame_register(function.target, base)
    ):
        return None
    slot = objects.get(memory[0].slot or "")
    return slot if slot and 0 <= memory[0].offset <= slot.size - size else None


def _is_frame_register(target: Target, base: RegisterOperand) -> bool:
    tables = target.tables
    return base.physical is not None and base.physical in (tables.stack_pointer, tables.frame_pointer)


def _is_out_of_reach(function: Function, private: Location, other: Location) -> bool:
    if private.slot is None or not is_private(function, private) or isinstance(other.base, FrameIndex):
        return False
    if private.is_symbolic:
        return True
    instruction, memory = other.instruction, other.instruction.memory_operands
    stack_pointer = function.target.tables.stack_pointer
    named = [function.frame.objects.get(operand.slot) for operand in memory if operand.slot]
    if other.base.physical is stack_pointer or any(
        slot is None or _slots_meet(slot, private.slot, is_laid_out=True) for slot in named
    ):
        return False
    # Any register may point at the slot by now, unless the access says what it is for.
    if len(memory) >= len(_bases(function, instruction)) and all(map(_names_a_place, memory)):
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
        if not instruction.operation.template.has_slots:
            continue
        opcode = instruction.opcode
        is_access = (opcode.may_load or opcode.may_store) and not opcode.is_variadic
        if not (is_access or opcode.is_debug):
            taken |= {operand.slot for operand in instruction.operands if isinstance(operand, FrameIndex)}
    return taken


@analysis
def _computes_frame_address(function: Function) -> bool:
    """Whether the stack pointer is read for more than to access the frame, to move it or to save it."""
    pointer, savers = function.target.tables.stack_pointer, Accesses.of(function.target).register_saves
    for instruction in function.instructions() if pointer else ():
        opcode, result = instruction.opcode, instruction.register(0)
        moves_it = opcode.num_defs == 1 and result and result.is_def and result.physical is pointer
        if instruction.is_debug or opcode.name in savers or moves_it:
            continue
        bases = _bases(function, instruction) if opcode.may_load or opcode.may_store else []
        for index, operand in instruction.operation.physicals:
            is_pointer = pointer and operand.physical and operand.physical.units & pointer.units
            if is_pointer and operand.reads and index not in bases:
                return True
    return False


def _bases(function: Function, instruction: Instruction) -> list[int]:
    return Accesses.of(function.target).bases(instruction)
