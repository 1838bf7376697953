"""What a picture of a function's frame shows at one instruction, for `mirls frame` and for editors."""

from collections.abc import Iterator
from typing import Literal

from mirls_backend.analyses.frame.flow import FrameFlow
from mirls_backend.analyses.frame.slots import SlotPlaces, is_scalable, slot_places
from mirls_backend.analyses.frame.state import State
from mirls_backend.analyses.frame.unwinding import unwind_table
from mirls_backend.analyses.frame.values import Known, Origin
from mirls_backend.analyses.stages import has_frame
from mirls_backend.facets.frame_code import FrameCode
from mirls_backend.model import Function, Instruction, StackObject, analysis
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple

Kind = Literal["argument", "return address", "back chain", "save", "spill", "variable", "slot"]

_TYPICAL_VSCALE = 2


class Part(NamedTuple):
    """A slot, or a save that has none."""

    start: Known
    size: int
    is_scalable: bool
    """Whether `size` is multiplied by `vscale`."""
    kind: Kind
    slot: StackObject | None
    register: Register | None
    """The one that the function saves here."""

    @property
    def end(self) -> Known:
        return self.start.plus(0, self.size) if self.is_scalable else self.start.plus(self.size)

    @property
    def holds(self) -> str:
        register = (self.slot and self.slot.callee_saved) or self.register
        return f"saved ${register.name}" if self.kind == "save" and register else self.kind


class FramePicture(NamedTuple):
    flow: FrameFlow
    """Its `spelling` puts an address in words."""
    instruction: Instruction
    """The picture is of the moment before it runs."""
    parts: list[Part]
    """From the highest address down. They are the same at every instruction."""
    unplaced: list[StackObject]
    """Those of variable size, and those whose address the code does not show."""
    filled: set[Part]
    """The saves that now hold their register's entry value."""
    pointers: dict[Register, Known]
    """The registers that point into the stack, the stack pointer first."""
    changed: list[Register]
    """The callee-saved registers that no longer hold their entry value."""
    unwinding: str
    """What the unwind directives take for the CFA, such as `$sp + 32`; empty if they do not say."""


def why_no_picture(function: Function) -> str:
    """Empty if there is one."""
    if not FrameCode.of(function.target).general:
        return f"frames are not followed on {function.target.tables.name or 'an unknown target'}"
    if not has_frame(function):
        return "its frame has not been laid out; `prologepilog` does that"
    if slot_places(function) is None:
        return "its frame is of a kind that is not followed"
    return "" if next(function.instructions(), None) else "it has no instructions"


def frame_picture(function: Function, instruction: Instruction | None = None) -> FramePicture | None:
    """By default at the first call, or else where the frame is fullest. None too where no path gets."""
    places = slot_places(function)
    if places and instruction is None:
        instruction = _typical_point(places.flow)
    state = places.flow.before(instruction) if places and instruction else None
    if places is None or instruction is None or state is None:
        return None
    flow, parts, table = places.flow, frame_parts(function), unwind_table(function)
    placed, entry_values = {part.slot for part in parts}, flow.followed.entry_values
    row = table.before(instruction) if table else None
    said = row.frame_address if row else None
    return FramePicture(
        flow,
        instruction,
        parts,
        [slot for slot in function.frame.objects.values() if slot not in placed and _takes_room(slot)],
        {
            part
            for part in parts
            if part.register and state.stored_at(part.start) == entry_values[part.register]
        },
        state.pointers(),
        [each for each in flow.followed.callee_saved if state.value_of(each) != entry_values[each]],
        f"${said.register.name}{said.distance.terms}" if said and said.register else "",
    )


def height_of(address: Known) -> tuple[bool, bool, int]:
    """Sorts addresses upwards. What counts from a later stack pointer comes lower."""
    origin = address.origin
    return (
        origin is Origin.ENTRY,
        origin is Origin.REALIGNED,
        address.offset + address.scaled * _TYPICAL_VSCALE,
    )


def _takes_room(slot: StackObject) -> bool:
    return slot.kind == "variable-sized" or (
        slot.size > 0 and (slot.stack_id == "default" or is_scalable(slot))
    )


def _typical_point(flow: FrameFlow) -> Instruction | None:
    calls = (each for trace in flow.traces.values() for each, _ in trace.stops)
    if call := next(filter(flow.code.is_ordinary_call, calls), None):
        return call

    def emptiness(point: tuple[Instruction, State]) -> tuple[object, ...]:
        instruction, state = point
        return height_of(state.stack_pointer), -len(state.cells), instruction.opcode.is_meta

    points = (
        point
        for block in flow.starts
        for point in zip(block.instructions, flow.states_in(block), strict=False)
    )
    return min(points, key=emptiness, default=(None,))[0]


@analysis
def frame_parts(function: Function) -> list[Part]:
    places = slot_places(function)
    assert places is not None
    saves = {part.start: part for part in _saves(places.flow)}
    parts = [*_slots(places, saves), *saves.values()]
    return sorted(parts, key=lambda part: (height_of(part.start), part.size), reverse=True)


def _saves(flow: FrameFlow) -> Iterator[Part]:
    followed, code = flow.followed, flow.code
    if code.is_link_pushed:
        yield Part(flow.entry_stack_pointer, code.word, False, "return address", None, followed.link)
    kinds: dict[Register, Kind] = {code.stack_pointer: "back chain", followed.link: "return address"}
    for register in (*kinds, *followed.callee_saved[::-1]):
        for touch in flow.saves_of(register):
            is_own = not flow.is_in_funclet(touch.instruction.block)
            # A back chain goes wherever the stack pointer does.
            is_moving = (
                register is code.stack_pointer and touch.address and touch.address.origin is not Origin.ENTRY
            )
            if touch.address and touch.size and is_own and not is_moving and flow.is_save(touch):
                yield Part(
                    touch.address, touch.size, touch.is_scalable, kinds.get(register, "save"), None, register
                )


def _slots(places: SlotPlaces, saves: dict[Known, Part]) -> Iterator[Part]:
    """Takes out of `saves` those that have a slot."""
    function = places.flow.function
    for slot in function.frame.objects.values():
        start = places.start_of(slot)
        if start is None:
            continue
        if start in saves and (slot.is_spill_slot or slot.is_fixed or function.is_header_partial):
            save = saves.pop(start)
            kind = "save" if slot.callee_saved and save.kind == "back chain" else save.kind
            yield Part(start, slot.size, is_scalable(slot), kind, slot, save.register)
        else:
            yield Part(start, slot.size, is_scalable(slot), kind_of(function, slot), slot, None)


def kind_of(function: Function, slot: StackObject) -> Kind:
    """As far as the header tells. That of a listing leaves most slots' kinds out."""
    if slot.callee_saved:
        return "save"
    if slot.is_spill_slot:
        return "spill"
    if function.is_header_partial and not slot.name and not (slot.is_fixed and slot.offset >= 0):
        return "slot"
    return "argument" if slot.is_fixed else "variable"
