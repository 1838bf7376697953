"""SystemZ's addresses as locations, and the operands that a rewrite needs for them."""

from mirls_backend.analyses.memory import Location, location_at
from mirls_backend.model import (
    FrameIndex,
    Function,
    Instruction,
    MemoryOperand,
)
from mirls_backend.rewrites.operations import opcode_named, slot_memory_operand
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.addresses import Address, access_size, addresses_of, opcode_for_offset
from mirls_backend.targets.systemz.move_opcodes import plain_load_size, plain_store_size


def place_at(function: Function, instruction: Instruction, address: Address) -> Location | None:
    displacement, size = instruction.immediate(address.displacement), access_size(instruction, address)
    return location_at(function, instruction, address.base, displacement, address.index, size)


def stored_places(function: Function, store: Instruction) -> list[Location | None]:
    addresses = addresses_of(store.opcode)[: 1 if store.opcode.name == "MVC" else None]
    return [place_at(function, store, address) for address in addresses]


def plain_load(function: Function, instruction: Instruction) -> Location | None:
    is_plain = plain_load_size(instruction.opcode) and instruction.register(0)
    return place_at(function, instruction, addresses_of(instruction.opcode)[0]) if is_plain else None


def plain_store(function: Function, instruction: Instruction) -> Location | None:
    is_plain = plain_store_size(instruction.opcode) and instruction.register(0)
    return place_at(function, instruction, addresses_of(instruction.opcode)[0]) if is_plain else None


def opcode_reaching(function: Function, place: Location, name: str, offset: int = 0) -> Opcode:
    """The form of an opcode that holds the displacement. Frame lowering sees to that for a frame index."""
    displacement = place.displacement + offset
    wanted = opcode_named(function, name)
    opcode = opcode_for_offset(function.target.tables, wanted, displacement)
    if opcode is None and not isinstance(place.base, FrameIndex):
        raise Unsafe(f"`{name}` cannot hold the displacement {displacement}")
    return opcode or wanted


def slot_access(place: Location, verb: str, offset: int = 0, size: int | None = None) -> MemoryOperand:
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
