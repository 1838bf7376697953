"""Accesses that miss their slot, or that reach below the stack pointer."""

from collections.abc import Iterator

from mirls_backend.analyses.frame.flow import FrameFlow
from mirls_backend.analyses.frame.machine import Touch
from mirls_backend.analyses.frame.slots import Claim, SlotPlaces, is_scalable, slot_places
from mirls_backend.analyses.frame.values import Known, Origin
from mirls_backend.analyses.paths import along
from mirls_backend.checks.frame._faults.wording import apart, in_words, moves_on, path_to, since
from mirls_backend.checks.frame.rules import OVERWRITTEN_SLOT, WRONG_SLOT_ADDRESS
from mirls_backend.model import Instruction
from mirls_backend.model.findings import Finding, Related
from mirls_backend.model.place import at_declaration, at_memory_operand, at_opcode

_LARGEST_WORD = 8


def misplaced(flow: FrameFlow) -> Iterator[Finding]:
    """Accesses that are off by the same amount have one cause."""
    places = slot_places(flow.function)
    wrong: dict[Known, list[Claim]] = {}
    assert places is not None
    for claim in places.claims:
        if error := _error_of(places, claim):
            wrong.setdefault(error, []).append(claim)
    reported = set()
    for error, (first, *others) in wrong.items():
        if first.instruction not in reported:
            reported.add(first.instruction)
            yield _misplaced(
                places, first, error, [each for each in others if each.instruction is not first.instruction]
            )


def _error_of(places: SlotPlaces, claim: Claim) -> Known | None:
    """How far the access is from where it should be; or its anchor, if no slot can be found from that."""
    slot, error = claim.slot, None
    for touch in claim.reached:
        assert touch.address is not None
        anchor = touch.address.anchor
        if not touch.address.is_on_stack:
            # A fragment may leave out the whole prologue.
            return Known(anchor) if places.flow.saves else None
        if touch.address.origin is Origin.DYNAMIC:
            return Known(anchor)
        start = places.start_of(slot, anchor)
        if start is None or not (slot.is_spill_slot or places.is_stated(slot, anchor)):
            return None
        distance = touch.address.distance_from(start)
        assert distance is not None
        if _is_within(claim, touch, distance):
            return None
        error = error or distance.plus(-claim.memory.offset)
    return error if error and any(error) else None


def _is_within(claim: Claim, touch: Touch, distance: Known) -> bool:
    """LLVM may leave the offset out of a memory operand, widen an access, or merge it with its neighbours."""
    along_slot, across = (distance.scaled, distance.offset) if is_scalable(claim.slot) else distance[1:]
    size = touch.size or claim.memory.size or 1
    slot, memory = claim.slot, claim.memory
    extent = slot.size
    # An argument may lie at the far end of its word, and an area may be marked by its first byte.
    if slot.is_fixed and not slot.is_spill_slot:
        extent = max(extent + -extent % _LARGEST_WORD, memory.offset + (memory.size or 1))
    shared = min(along_slot + size, extent) - max(along_slot, 0)
    return not across and shared >= min(size, memory.size or 1, slot.size)


def _misplaced(places: SlotPlaces, claim: Claim, error: Known, others: list[Claim]) -> Finding:
    flow, (instruction, position, _, slot, (touch, *_)) = places.flow, claim
    assert touch.address is not None
    verb, path = "writes" if touch.is_store else "reads", path_to(flow, instruction)
    related = [Related(at_declaration(slot.slot), f"`{slot.slot}` is declared here")]
    if not touch.address.is_on_stack:
        message = f"this looks for `{slot.slot}` at `{touch.address}`, by a pointer that has not been set up"
    elif error.anchor:
        message = f"this looks for `{slot.slot}` from a stack pointer that has moved by a variable amount "
        message += since(error)
    else:
        start = places.start_of(slot, touch.address.anchor)
        assert start is not None
        hit = [each.slot for each, _ in places.slots_at(touch.address) if each is not slot]
        message = f"this {verb} {in_words(flow, touch.address)}{f', in `{hit[0]}`' if hit else ''}, "
        message += f"but `{slot.slot}` is at {in_words(flow, start)}"
    help = ""
    if others:
        help = f"{len(others) + 1} accesses are wrong in the same way, so look at the pointer that they share"
        related += moves_on(flow, path, instruction)
        related += (Related(each.instruction, "this is as far off") for each in others[:4])
    place = at_memory_operand(instruction, position)
    return Finding(WRONG_SLOT_ADDRESS, place, message + along(path) * bool(others), help, tuple(related))


def crowded(flow: FrameFlow) -> Iterator[Finding]:
    """Realigning may move the stack pointer by nothing, so the slots above it must fit without that."""
    places, ceilings = slot_places(flow.function), flow.machine.ceilings
    assert places is not None
    saves = [each for touches in flow.saves.values() for each in touches if flow.is_save(each)]
    saves = [each for each in saves if not flow.is_in_funclet(each.instruction.block)]
    for slot in flow.function.frame.objects.values() if ceilings else ():
        start = None if is_scalable(slot) else places.start_of(slot)
        if start is None or start.anchor not in ceilings:
            continue
        highest = ceilings[start.anchor].plus(start.offset, start.scaled)
        for save in saves:
            distance = save.address and save.address.distance_from(highest)
            if distance and not distance.scaled and distance.offset < slot.size:
                assert start.anchor is not None and isinstance(start.anchor.source, Instruction)
                message = f"`{slot.slot}` is at `{start}`, which may reach the saved registers"
                related = (
                    Related(at_declaration(slot.slot), f"`{slot.slot}` is declared here"),
                    Related(save.instruction, "this is saved within its reach"),
                )
                yield Finding(
                    OVERWRITTEN_SLOT,
                    at_opcode(start.anchor.source),
                    message,
                    "the prologue takes too little",
                    related,
                )
                return


def exposed(flow: FrameFlow) -> Iterator[Finding]:
    red_zone, seen = flow.code.red_zone(flow.function), set()
    for trace in flow.traces.values():
        for touch in trace.touches:
            address, pointer = touch.address, touch.stack_pointer
            if (
                touch.is_store
                or not address
                or address.offset >= pointer.offset - red_zone
                or pointer in seen
            ):
                continue
            distance = address.distance_from(pointer)
            if distance and distance.scaled <= 0 and _is_reload(touch):
                seen.add(pointer)
                path = path_to(flow, touch.instruction)
                limit = f"the red zone has only {red_zone}" if red_zone else "there is no red zone"
                message = f"this reloads from {apart(distance)} the stack pointer, and {limit}{along(path)}"
                help = "a signal or an interrupt may have overwritten it"
                related = tuple(moves_on(flow, path, touch.instruction))
                yield Finding(OVERWRITTEN_SLOT, at_opcode(touch.instruction), message, help, related)


def _is_reload(touch: Touch) -> bool:
    """A probe of the stack may read there too."""
    return type(touch.value) is Known or any(memory.slot for memory in touch.instruction.memory_operands)
