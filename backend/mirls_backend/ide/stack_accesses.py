"""What each instruction of a function with a frame does in the stack, and the inlay hints that say so."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mirls_backend.analyses.frame.slots import SlotPlaces, is_scalable, slot_places
from mirls_backend.analyses.frame.values import Known, Origin
from mirls_backend.ide.frame_picture import frame_parts
from mirls_backend.model import Function, Instruction, StackObject, analysis
from mirls_backend.tables import Register

_MOST_NAMED = 3


class Access(NamedTuple):
    verb: Literal["loaded", "stored", "address taken"]
    address: Known
    slots: list[tuple[StackObject, int]]
    """Each with the address's offset in it, which is negative if the access starts below."""
    register: Register | None = None
    """The one that is given the address."""


def accesses_of(function: Function, instruction: Instruction) -> list[Access]:
    """An address has no slots where it is the stack pointer's, or a prologue or an epilogue works it out."""
    places = slot_places(function)
    if places is None or instruction.opcode.is_meta:
        return []
    flow, found = places.flow, []
    for touch in flow.touches.get(instruction, ()):
        if touch.address and _is_placed(touch.address):
            slots = _slots_at(places, touch.address, 1 if touch.is_scalable else touch.size or 1)
            found.append(Access("stored" if touch.is_store else "loaded", touch.address, slots))
    for register, address in _new_pointers(places, instruction):
        is_plain = not instruction.is_frame_code and register is not flow.code.stack_pointer
        found.append(
            Access("address taken", address, _slots_at(places, address, 1) if is_plain else [], register)
        )
    return found


def _is_placed(address: Known) -> bool:
    return address.is_on_stack and address.origin not in (Origin.LOST, Origin.STRAY)


def _new_pointers(places: SlotPlaces, instruction: Instruction) -> Iterator[tuple[Register, Known]]:
    flow = places.flow
    before, after = flow.before(instruction), flow.after(instruction)
    if before is None or after is None or before.values == after.values:
        return
    written = flow.code.stack_pointer.units if instruction.opcode.is_call else 0
    for _, operand in instruction.operation.physicals:
        written |= operand.physical.units if operand.physical and operand.is_def else 0
    for register, address in after.pointers().items():
        if register.units & written and address != before.value_of(register) and _is_placed(address):
            yield register, address


def _slots_at(places: SlotPlaces, address: Known, size: int) -> list[tuple[StackObject, int]]:
    scalable = _scalable_slots(places.flow.function).get(address)
    return [(scalable, 0)] if scalable else places.slots_at(address, size)


@analysis
def _scalable_slots(function: Function) -> dict[Known | None, StackObject]:
    places, slots = slot_places(function), filter(is_scalable, function.frame.objects.values())
    return {places.start_of(slot): slot for slot in slots} if places else {}


@analysis
def _slotless_saves(function: Function) -> dict[Known, str]:
    parts = (part for part in frame_parts(function) if not part.slot and part.register)
    return {part.start: part.holds for part in parts}


def stack_notes(function: Function, instruction: Instruction) -> Iterator[str]:
    """Such as `[%stack.0 + 8]` for what it loads or stores, and `($sp = CFA - 16)` for a pointer it sets."""
    places = slot_places(function)
    if places is None:
        return
    reached: dict[str, str] = {}
    pointers = []
    for _, address, slots, register in accesses_of(function, instruction):
        names = [(slot.slot, slot.slot + Known(None, max(offset, 0)).terms) for slot, offset in slots]
        where = places.flow.spelling(address)
        if register:
            pointers.append(f"(${register.name} = {f'&{names[0][1]}' if names else where})")
            continue
        for key, name in names or [(where, _slotless_saves(function).get(address, where))]:
            reached.setdefault(key, name)
    if listed := [*reached.values()]:
        yield f"[{', '.join(listed) if len(listed) <= _MOST_NAMED else f'{listed[0]} … {listed[-1]}'}]"
    yield from pointers
