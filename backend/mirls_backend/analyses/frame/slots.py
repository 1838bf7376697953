"""Where each slot is, and which slot an address is in."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Final

from mirls_backend.analyses.frame.flow import FrameFlow, frame_flow
from mirls_backend.analyses.frame.machine import Touch
from mirls_backend.analyses.frame.values import Anchor, Known, Origin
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
        self.claims: Final = [
            claim
            for block, trace in flow.traces.items()
            if trace.touches and flow.starts[block].entry is function.blocks[0]
            for claim in self._claims(trace.touches)
        ]
        """In reverse post-order. A funclet reaches the slots through a pointer that is not followed."""
        self._origins = self._voted_origins()

    def start_of(self, slot: StackObject, anchor: Anchor | None = None) -> Known | None:
        """As a distance from the anchor; by default, from the one through which the slot is reached."""
        region = self._region(slot)
        if anchor is None:
            anchor = self._usual_anchors.get(region, self.flow.frame_address.anchor)
        origin = self._origins.get((anchor, region))
        if origin is None and self.is_stated(slot, anchor):
            origin = self.flow.frame_address
        if origin is None or slot.slot not in self._slots:
            return None
        return origin.plus(0, slot.offset) if is_scalable(slot) else origin.plus(slot.offset)

    def is_stated(self, slot: StackObject, anchor: Anchor | None) -> bool:
        """Whether the header alone says how far the slot is from the anchor."""
        flow = self.flow
        return (
            anchor is flow.frame_address.anchor and not self._has_scalable and flow.code.is_offset_exact(slot)
        )

    def slots_at(self, address: Known, size: int = 1) -> list[tuple[StackObject, int]]:
        """Those of fixed size that these bytes overlap, each with the address's offset in it."""
        starts, slots, longest = self._sorted.get((address.anchor, address.scaled), ([], [], 0))
        found = []
        for place in reversed(range(bisect_right(starts, address.offset + size - 1))):
            offset = address.offset - starts[place]
            if offset < slots[place].size:
                found.append((slots[place], offset))
            elif offset >= longest[place]:  # type: ignore[index]
                break
        return found[::-1]

    @cached_property
    def _sorted(self) -> dict[tuple[Anchor | None, int], tuple[list[int], list[StackObject], list[int]]]:
        """For each anchor, its slots by address, each with how far from its start any up to it reaches."""
        placed: list[tuple[Known, StackObject]] = []
        for slot in self._slots.values():
            if not is_scalable(slot) and (start := self.start_of(slot)):
                placed.append((start, slot))
        found: dict[tuple[Anchor | None, int], tuple[list[int], list[StackObject], list[int]]] = {}
        for start, slot in sorted(placed, key=lambda each: each[0].offset):
            starts, slots, reaches = found.setdefault((start.anchor, start.scaled), ([], [], []))
            reaches.append(max(slot.size, starts[-1] + reaches[-1] - start.offset if starts else 0))
            starts.append(start.offset)
            slots.append(slot)
        return found

    @cached_property
    def _usual_anchors(self) -> dict[str, Anchor | None]:
        counts = Counter((claim.reached[0].address.anchor, self._region(claim.slot)) for claim in self.claims)  # type: ignore[union-attr]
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
        for instruction, _, memory, slot, reached in self.claims:
            address = reached[0].address
            if (
                address
                and address.is_on_stack
                and len(instruction.memory_operands) == 1
                and not self.is_stated(slot, address.anchor)
            ):
                distance = slot.offset + memory.offset
                origin = address.plus(0, -distance) if is_scalable(slot) else address.plus(-distance)
                # Only a whole access is sure to be at the offset that its operand gives.
                weight = 100 if slot.is_spill_slot and reached[0].size == slot.size else 1
                votes.setdefault((address.anchor, self._region(slot)), Counter())[origin] += weight
        return {region: counts.most_common(1)[0][0] for region, counts in votes.items()}


def _merged(touches: list[Touch]) -> list[Touch]:
    if len(touches) == 1:
        return touches
    merged: list[Touch] = []
    for touch in sorted(touches, key=lambda each: (each.address.scaled, each.address.offset)):  # type: ignore[union-attr]
        last = merged[-1] if merged else None
        if last and last.address and last.size and touch.size:
            end = last.address.plus(0, last.size) if last.is_scalable else last.address.plus(last.size)
            if end == touch.address:
                merged[-1] = last._replace(size=last.size + touch.size)
                continue
        merged.append(touch)
    return merged
