"""Reloads of spill slots whose bytes have never been stored, or have been overwritten."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from mirls_backend.analyses.dataflow import solve
from mirls_backend.analyses.frame.flow import FrameFlow
from mirls_backend.analyses.frame.machine import Touch
from mirls_backend.analyses.frame.slots import SlotPlaces, is_scalable, slot_places
from mirls_backend.analyses.frame.values import Known
from mirls_backend.analyses.paths import along, path_between, stops_on
from mirls_backend.analyses.side_edges import early_transfers
from mirls_backend.checks.frame.reloads import LARGEST_SLOT, unstored_reload
from mirls_backend.checks.frame.rules import OVERWRITTEN_SLOT
from mirls_backend.model import Block, Instruction, StackObject
from mirls_backend.model.findings import Finding, Related
from mirls_backend.model.place import at_memory_operand, at_opcode, line_of
from mirls_grammar.named_tuple import NamedTuple

_Kind = Literal["spill", "reload", "overwrite"]


class _Event(NamedTuple):
    instruction: Instruction
    kind: _Kind
    slot: StackObject
    mask: int
    """A bit for each byte."""
    shift: int


_Bytes = tuple[int, int]
"""Those that some path has spilled to, and those that some path has overwritten since."""


def spoiled(flow: FrameFlow) -> Iterator[Finding]:
    places = slot_places(flow.function)
    assert places is not None
    spills = _Spills(places)
    if not spills.first_bits:
        return
    order = [*flow.starts]
    edges = {block: flow.successors[block] for block in order}
    initial, early = dict.fromkeys(order, (0, 0)), early_transfers(flow.function, spills.up_to)
    starts = solve(order, edges, initial, spills.through, lambda a, b: (a[0] | b[0], a[1] | b[1]), early)
    seen: set[str] = set()
    for block, known in starts.items():
        for event in spills.events[block]:
            bits = event.mask << event.shift
            if (
                event.kind == "reload"
                and event.slot.slot not in seen
                and (bits & known[1] or not bits & known[0])
            ):
                seen.add(event.slot.slot)
                finding = spills.overwritten(event) if bits & known[1] else spills.unstored(event)
                yield from filter(None, [finding])
            known = _after(event, known)


def _after(event: _Event, known: _Bytes) -> _Bytes:
    if event.kind == "reload":
        return known
    stored, overwritten = known
    bits = event.mask << event.shift
    return (
        (stored | bits, overwritten & ~bits)
        if event.kind == "spill"
        else (stored, overwritten | bits & stored)
    )


def _kind_of(
    touch: Touch, slot: StackObject, named: list[str | None], hit: list[tuple[StackObject, int]]
) -> _Kind | None:
    """What an access does to one of the slots that it overlaps, given those that it names."""
    if not touch.is_store:
        return "reload" if slot.slot in named else None
    stored = [each for each in touch.instruction.memory_operands if each.is_store]
    # Stores that have been merged may have kept only some of their memory operands.
    if slot.slot in named or len(stored) != 1 or stored[0].size != touch.size:
        return "spill"
    # An unrolled loop may overrun its array on a path that is never taken.
    is_meant = stored[0].pointee == "stack" or any(
        each.slot in named or each.kind == "default" for each, _ in hit
    )
    return "overwrite" if is_meant else None


class _Spills:
    def __init__(self, places: SlotPlaces) -> None:
        self._places, self._flow = places, places.flow
        self.first_bits: dict[str, int] = {}
        count = 0
        for slot in self._flow.function.frame.objects.values():
            # Saved registers are followed by value.
            if (
                slot.is_spill_slot
                and not (slot.is_fixed or slot.callee_saved)
                and 0 < slot.size <= LARGEST_SLOT
            ):
                self.first_bits[slot.slot] = count
                count += slot.size
        self._may_hide_spill = any(map(self._flow.is_in_funclet, self._flow.starts))

    @cached_property
    def events(self) -> dict[Block, list[_Event]]:
        found = {}
        for block, trace in self._flow.traces.items():
            events = [event for touch in trace.touches for event in self._of_touch(touch)]
            calls = [
                event for call, state in trace.stops for event in self._of_call(call, state.stack_pointer)
            ]
            found[block] = (
                sorted(events + calls, key=lambda each: each.instruction.index) if calls else events
            )
        return found

    def up_to(self, leaving: Instruction, known: _Bytes) -> _Bytes:
        for event in self.events[leaving.block]:
            known = _after(event, known) if event.instruction.index <= leaving.index else known
        return known

    def through(self, block: Block, known: _Bytes) -> _Bytes:
        for event in self.events[block]:
            known = _after(event, known)
        return known

    def _of_touch(self, touch: Touch) -> Iterator[_Event]:
        instruction, is_store, address, size, is_scalable, *_ = touch
        named = [
            each.slot for each in instruction.memory_operands if (each.is_store if is_store else each.is_load)
        ]
        hit = self._places.slots_at(address, size) if address and size and not is_scalable else []
        self._may_hide_spill |= is_store and not named and not (address and size)
        for slot, offset in hit:
            if slot.slot in self.first_bits and (kind := _kind_of(touch, slot, named, hit)):
                first, end = max(offset, 0), min(offset + (size or 0), slot.size)
                yield _Event(
                    instruction, kind, slot, (1 << end - first) - 1, self.first_bits[slot.slot] + first
                )
        for name in filter(None, named):
            if name in self.first_bits and all(slot.slot != name for slot, _ in hit):
                yield self._whole(
                    instruction, "spill" if is_store else "reload", self._flow.function.frame.objects[name]
                )

    def _of_call(self, call: Instruction, pointer: Known) -> Iterator[_Event]:
        end = pointer.plus(self._flow.code.callee_area)
        lowest = self._lowest.get((end.anchor, end.scaled))
        if lowest is not None and lowest < end.offset and self._flow.code.is_ordinary_call(call):
            for slot, _ in self._places.slots_at(Known(end.anchor, lowest, end.scaled), end.offset - lowest):
                if slot.slot in self.first_bits:
                    yield self._whole(call, "overwrite", slot)

    @cached_property
    def _lowest(self) -> dict[tuple[object, int], int]:
        """For each anchor, the offset of its lowest spill slot."""
        objects = self._flow.function.frame.objects
        starts = (
            self._places.start_of(objects[name]) for name in self.first_bits if not is_scalable(objects[name])
        )
        downwards = sorted(filter(None, starts), key=lambda each: -each.offset)
        return {(start.anchor, start.scaled): start.offset for start in downwards}

    def _whole(self, instruction: Instruction, kind: _Kind, slot: StackObject) -> _Event:
        return _Event(instruction, kind, slot, (1 << slot.size) - 1, self.first_bits[slot.slot])

    def _of_slot(self, slot: StackObject, kind: str) -> list[_Event]:
        return [
            each
            for events in self.events.values()
            for each in events
            if each.slot is slot and each.kind == kind
        ]

    def unstored(self, reload: _Event) -> Finding | None:
        if self._may_hide_spill:
            return None
        instruction, slot = reload.instruction, reload.slot.slot
        position = next(n for n, each in enumerate(instruction.memory_operands) if each.slot == slot)
        store = next((each.instruction for each in self._of_slot(reload.slot, "spill")), None)
        return unstored_reload(
            self._flow.function, at_memory_operand(instruction, position), slot, store, is_unstored=True
        )

    def overwritten(self, reload: _Event) -> Finding | None:
        function, end, slot = self._flow.function, reload.instruction, reload.slot
        spills = self._of_slot(slot, "spill")
        renewing = {each.instruction.block for each in spills}
        for culprit, *_ in self._of_slot(slot, "overwrite"):
            if path := path_between(
                function, culprit, end, lambda block: block is end.block or block not in renewing
            ):
                what = (
                    f"the call on {line_of(culprit)}"
                    if culprit.opcode.is_call
                    else f"the store on {line_of(culprit)}"
                )
                verb = "may have overwritten" if culprit.opcode.is_call else "has overwritten"
                related = (
                    Related(spills[0].instruction, f"`{slot.slot}` is stored here"),
                    Related(culprit, "it is overwritten here"),
                    *stops_on(path),
                )
                help = (
                    "the slot lies in the part of the stack that belongs to the callee"
                    * culprit.opcode.is_call
                )
                return Finding(
                    OVERWRITTEN_SLOT,
                    at_opcode(end),
                    f"this reloads `{slot.slot}`, which {what} {verb}{along(path)}",
                    help,
                    related,
                )
        return None
