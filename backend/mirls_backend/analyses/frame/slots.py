"""Where each slot is, and which slot an address is in."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Final

from mirls_backend.analyses.frame.flow import FrameFlow, frame_flow
from mirls_backend.analyses.frame.machine import Touch
from mirls_backend.analyses.frame.values import Anchor, Known, Origin
from mirls_backend.facets.frames import frame_number
from mirls_backend.model import Function, Instruction, MemoryOperand, StackObject, analysis
from mirls_grammar.named_tuple import NamedTuple

_SCALABLE = ("scalable-vector", "scalable-predicate-vector")


class Claim(NamedTuple):
    """A memory operand that names a slot, beside what its instruction really accesses."""

    instruction: Instruction
    position: int
    memory: MemoryOperand
    slot: StackObject
    reached: list[Touch]
    """Each has an address. Adjacent ones are merged."""


_Region = tuple[Anchor | None, str]


@analysis
def slot_places(function: Function) -> "SlotPlaces | None":
    flow = frame_flow(function)
    return SlotPlaces(flow) if flow else None


def is_scalable(slot: StackObject) -> bool:
    return slot.stack_id in _SCALABLE


class SlotPlaces:
    """A slot's `offset` counts from the CFA. Realignment and scalable vectors put gaps between the regions of
    a frame, of sizes that MIR does not record. Such a region is where most of its accesses say that it is.
    """

    def __init__(self, flow: FrameFlow) -> None:
        self.flow: Final = flow
        function = flow.function
        self._slots = {
            name: slot
            for name, slot in function.frame.objects.items()
            if slot.size > 0
            and slot.kind != "variable-sized"
            and (slot.stack_id == "default" or is_scalable(slot))
        }
        self._has_scalable = any(map(is_scalable, self._slots.values()))
        if self._has_scalable and not _counts_vectors(flow):
            self._slots = {name: slot for name, slot in self._slots.items() if not is_scalable(slot)}
        self.claims: Final = [
            claim
            for block, trace in flow.traces.items()
            if trace.touches and not flow.is_in_funclet(block)
            for claim in self._claims(trace.touches)
        ]
        """In reverse post-order. A funclet reaches the slots through a pointer that is not followed."""
        self._origins = self._voted_origins()

    def start_of(self, slot: StackObject, anchor: Anchor | None = None) -> Known | None:
        """As a distance from the anchor; by default, from the one through which the slot is reached."""
        region = self._region(slot)
        anchor = anchor or self._usual_anchors.get(region)
        if anchor is None:
            origin = self._unvisited_origin(slot, region)
        else:
            origin = (
                self.flow.frame_address
                if self.is_stated(slot, anchor)
                else self._origins.get((anchor, region))
            )
        if origin is None or slot.slot not in self._slots:
            return None
        return origin.plus(0, slot.offset) if is_scalable(slot) else origin.plus(slot.offset)

    def _unvisited_origin(self, slot: StackObject, region: str) -> Known | None:
        """Of a region that no memory operand names."""
        flow, function = self.flow, self.flow.function
        if region != "locals":
            return None if is_scalable(slot) else flow.frame_address
        if self._has_scalable:
            return None
        if self._realigned_bottom is None:
            return None if flow.machine.is_realigned and flow.machine.anchors else flow.frame_address
        size = frame_number(function, "stackSize") + flow.code.frame_address
        return None if function.is_header_partial else self._realigned_bottom.plus(size)

    @cached_property
    def _realigned_bottom(self) -> Known | None:
        """The stack pointer after a prologue that realigns it."""
        flow = self.flow
        if not flow.machine.is_realigned:
            return None
        stops = (
            state
            for trace in flow.traces.values()
            for state in (*(each for _, each in trace.stops), trace.end)
        )
        anchors = Counter(
            each.stack_pointer.anchor for each in stops if each.stack_pointer.origin is Origin.REALIGNED
        )
        if not anchors:
            return None
        top = Known(anchors.most_common(1)[0][0])
        prologue = (each for each in flow.function.instructions() if "frame-setup" in each.operation.flags)
        pointers = (state.stack_pointer for state in map(flow.after, prologue) if state)
        return min(
            [top, *(each for each in pointers if each.anchor is top.anchor)], key=lambda each: each.offset
        )

    def is_stated(self, slot: StackObject, anchor: Anchor | None) -> bool:
        """Whether the header alone says how far the slot is from the anchor."""
        flow = self.flow
        return (
            anchor is flow.frame_address.anchor and not self._has_scalable and flow.code.is_offset_exact(slot)
        )

    def slots_at(self, address: Known, size: int = 1) -> list[tuple[StackObject, int]]:
        """Those of fixed size that these bytes overlap, each with the address's offset in it."""
        placed, found = self._by_address.get((address.anchor, address.scaled), []), []
        for place in reversed(range(bisect_left(placed, address.offset + size, key=itemgetter(0)))):
            start, slot, furthest = placed[place]
            if furthest <= address.offset:
                break
            if address.offset < start + slot.size:
                found.append((slot, address.offset - start))
        return found[::-1]

    @cached_property
    def _by_address(self) -> dict[tuple[Anchor | None, int], list[tuple[int, StackObject, int]]]:
        """For each anchor, its slots in order, each with its start and the furthest end up to it."""
        starts = [(self.start_of(slot), slot) for slot in self._slots.values() if not is_scalable(slot)]
        found: dict[tuple[Anchor | None, int], list[tuple[int, StackObject, int]]] = {}
        for start, slot in sorted(
            ((start, slot) for start, slot in starts if start), key=lambda each: each[0].offset
        ):
            placed, end = found.setdefault((start.anchor, start.scaled), []), start.offset + slot.size
            placed.append((start.offset, slot, max(end, placed[-1][2]) if placed else end))
        return found

    @cached_property
    def _usual_anchors(self) -> dict[str, Anchor | None]:
        addresses = ((claim.reached[0].address, claim.slot) for claim in self.claims)
        counts = Counter(
            (each.anchor, self._region(slot)) for each, slot in addresses if each and each.is_on_stack
        )
        return {region: anchor for (anchor, region), _ in reversed(counts.most_common())}

    def _region(self, slot: StackObject) -> str:
        if is_scalable(slot):
            return f"{slot.stack_id} {slot.callee_saved is not None}"
        if slot.is_fixed:
            return "arguments" if slot.offset >= 0 else "fixed"
        return "saves" if slot.offset >= self._lowest_save else "locals"

    @cached_property
    def _lowest_save(self) -> int:
        """A small slot may fill a gap among the saves."""
        saves = (slot for slot in self._slots.values() if slot.callee_saved and not is_scalable(slot))
        return min((slot.offset for slot in saves if not slot.is_fixed), default=0)

    def _claims(self, touches: list[Touch]) -> Iterator[Claim]:
        for instruction in dict.fromkeys(touch.instruction for touch in touches):
            for position, memory in enumerate(instruction.memory_operands):
                slot = self._slots.get(memory.slot or self._allocas.get(memory.pointee, ""))
                if slot is None:
                    continue
                own = [
                    each
                    for each in self.flow.touches[instruction]
                    if (memory.is_store if each.is_store else memory.is_load)
                ]
                if own and all(each.address and each.address.origin is not Origin.LOST for each in own):
                    yield Claim(instruction, position, memory, slot, _merged(own))

    @cached_property
    def _allocas(self) -> dict[str, str]:
        return {f"%ir.{slot.name}": name for name, slot in self._slots.items() if slot.name}

    def _voted_origins(self) -> dict[_Region, Known]:
        votes: dict[_Region, Counter[Known]] = {}
        for _, group in groupby(self.claims, lambda claim: (claim.instruction, claim.memory.is_store)):
            claims = [*group]
            _, _, memory, slot, (touch, *others) = min(
                claims, key=lambda each: each.slot.offset + each.memory.offset
            )
            address = touch.address
            if others or not (address and address.is_on_stack) or self.is_stated(slot, address.anchor):
                continue
            distance = slot.offset + memory.offset
            origin = address.plus(0, -distance) if is_scalable(slot) else address.plus(-distance)
            # Only an access to whole slots is sure to be at the offset that its operand gives.
            is_whole = slot.is_spill_slot and touch.size == sum(each.slot.size for each in claims)
            votes.setdefault((address.anchor, self._region(slot)), Counter())[origin] += (
                1000 if is_whole else 1
            )
        return {region: counts.most_common(1)[0][0] for region, counts in votes.items()}


def _counts_vectors(flow: FrameFlow) -> bool:
    """Where the length of a vector is known, the code has plain numbers for a scalable slot's offset."""
    touches = (each for trace in flow.traces.values() for each in trace.touches)
    return any(each.stack_pointer.scaled or (each.address and each.address.scaled) for each in touches)


def _merged(touches: list[Touch]) -> list[Touch]:
    if len(touches) == 1:
        return touches
    merged: list[Touch] = []
    end = None
    for touch in sorted(touches, key=lambda each: each.address[:0:-1] if each.address else ()):
        address, size = touch.address, touch.size or 0
        if size and address == end:
            merged[-1] = merged[-1]._replace(size=(merged[-1].size or 0) + size)
        else:
            merged.append(touch)
        end = address and size and (address.plus(0, size) if touch.is_scalable else address.plus(size))
    return merged
