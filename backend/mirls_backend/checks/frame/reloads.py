"""Reloads of spill slots that have not been stored."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import islice
from operator import and_, or_

from mirls_backend.analyses.dataflow import solve
from mirls_backend.analyses.dominators import reverse_post_order
from mirls_backend.analyses.live_registers import masks_of, may_be_live_after
from mirls_backend.analyses.side_edges import early_transfers, exit_before
from mirls_backend.analyses.slot_uses import slot_uses
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.checks.frame.scope import is_frame_checked
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.facets.accesses import SlotAccess
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.findings import Finding, Related, Report
from mirls_backend.model.place import Place, at_memory_operand, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Register

UNSTORED_SLOT = Rule(
    "unstored-slot",
    "warning",
    "A spill slot is read, and no path to the read has stored it.",
    "The value is whatever the stack held. The spill is missing, comes too late, or goes to another slot.",
    """
    stack:
      - { id: 0, type: spill-slot, size: 8, alignment: 8 }
    body: |
      bb.0:
        $r2d = LG %stack.0, 0, $noreg
    """,
)
PARTLY_STORED_SLOT = Rule(
    "partly-stored-slot",
    "hint",
    "A spill slot is read, and some path to the read leaves some of its bytes unstored.",
    "That is right only if the value is undefined on that path, or those bytes do not matter.",
    """
    stack:
      - { id: 0, type: spill-slot, size: 8, alignment: 8 }
    body: |
      bb.0:
        liveins: $r2l
        ST $r2l, %stack.0, 4, $noreg
        $r2d = LG %stack.0, 0, $noreg
    """,
)

LARGEST_SLOT = 1024

_Event = tuple[Instruction, SlotAccess, int, int]
"""An access, a bit for each byte that it may touch, and their shift: shifted, each would be frame-sized."""


@function_check(Phase.FLOW, lambda has: has.slots)
def check_reloads(function: Function, report: Report) -> None:
    # Where addresses are known, the reloads are checked with the rest of the frame.
    events = {} if is_frame_checked(function) else _events(function)
    if not events or not _is_flow_known(function):
        return
    on_some_path, on_every_path = _stored(function, events, or_, 0), _stored(function, events, and_, -1)
    hides_stores: bool | None = None
    for block in reverse_post_order(function):
        maybe, surely = on_some_path[block], on_every_path[block]
        for instruction, use, mask, shift in events.get(block, ()):
            bits = mask << shift
            is_unstored = not bits & maybe
            if use.access.is_load and (is_unstored or (bits & ~surely and use.offset is not None)):
                if hides_stores is None:
                    hides_stores = _hides_stores(function)
                if not (use.is_lowered and hides_stores):
                    _report(function, instruction, use, report, is_unstored=is_unstored)
                    maybe, surely = maybe | bits, surely | bits
            if use.access.is_store:
                maybe, surely = maybe | bits, surely | bits


def _events(function: Function) -> dict[Block, list[_Event]]:
    uses = slot_uses(function)
    events: dict[Block, list[_Event]] = {}
    first_bits: dict[str, int] = {}
    bit_count = 0
    for instruction, accesses in uses.accesses.items():
        # An instruction reads before it writes.
        for use in sorted(accesses, key=lambda use: use.access.is_store) if accesses[1:] else accesses:
            slot, offset, size = use.slot, use.offset, use.access.size
            is_tracked = slot.is_spill_slot and not slot.is_fixed and 0 < slot.size <= LARGEST_SLOT
            if not is_tracked or slot.slot in uses.escaped:
                continue
            if slot.slot not in first_bits:
                first_bits[slot.slot] = bit_count
                bit_count += slot.size
            if offset is None or size is None or not 0 <= offset < offset + size <= slot.size:
                use, offset, size = use._replace(offset=None), 0, slot.size
            mask, shift = (1 << size) - 1, first_bits[slot.slot] + offset
            events.setdefault(instruction.block, []).append((instruction, use, mask, shift))
    return events


def _is_flow_known(function: Function) -> bool:
    broken = function.broken
    return not (broken.frame or broken.blocks or broken.successors or broken.labels)


def _hides_stores(function: Function) -> bool:
    """Once the frame is lowered, a store with no memory operand may be to any slot. So may a call with no
    mask, which goes to code that has been outlined from the function.
    """
    return any(
        (instruction.opcode.is_call and not masks_of(instruction.operation))
        or (
            instruction.opcode.may_store
            and not instruction.memory_operands
            and "frame-setup" not in instruction.operation.flags
        )
        for instruction in function.instructions()
    )


def _stored(
    function: Function, events: dict[Block, list[_Event]], meet: Callable[[int, int], int], neutral: int
) -> dict[Block, int]:
    """The bytes that are stored on entry to each reachable block."""
    order = reverse_post_order(function)
    initial = dict.fromkeys(order, neutral) | {order[0]: 0}
    stores = {block: _stored_by(found, len(block.instructions)) for block, found in events.items()}
    early = early_transfers(function, partial(_stored_up_to, events))
    return solve(
        order, function.successors, initial, lambda block, bits: bits | stores.get(block, 0), meet, early
    )


def _stored_up_to(events: dict[Block, list[_Event]], leaving: Instruction, bits: int) -> int:
    return bits | _stored_by(events.get(leaving.block, []), leaving.index + 1)


def _stored_by(events: list[_Event], end: int) -> int:
    stores = (mask << shift for each, use, mask, shift in events if use.access.is_store and each.index < end)
    return reduce(or_, stores, 0)


@analysis
def _first_stores(function: Function) -> dict[str, Instruction]:
    return {
        use.slot.slot: instruction
        for instruction, accesses in reversed(slot_uses(function).accesses.items())
        for use in accesses
        if use.access.is_store
    }


@analysis
def _drops_undefined_value(function: Function) -> bool:
    """The fast register allocator reloads such a value without ever spilling it."""
    undefined = (i for i in function.instructions() if i.opcode.name == "IMPLICIT_DEF")
    return any(
        operand.physical and not operand.is_dead and not _is_used(function, instruction, operand.physical)
        for instruction in undefined
        for _, operand in instruction.operation.physicals
    )


def _is_used(function: Function, definition: Instruction, register: Register) -> bool:
    if not register.bit & reserved_registers(function).maybe:
        return may_be_live_after(function, definition, register)
    # It counts as live throughout, as the registers in whose lanes AMDGPU keeps spills do.
    later = islice(definition.block.instructions, definition.index + 1, None)
    return any(each.reads and each.physical is register for i in later for _, each in i.operation.physicals)


def _report(
    function: Function, instruction: Instruction, use: SlotAccess, report: Report, *, is_unstored: bool
) -> None:
    place = at_memory_operand(instruction, 0) if use.is_lowered else (instruction, use.access.base)
    store = _first_stores(function).get(use.slot.slot)
    report.append(unstored_reload(function, place, use.slot.slot, store, is_unstored=is_unstored))


def unstored_reload(
    function: Function, place: Place, slot: str, store: Instruction | None, *, is_unstored: bool
) -> Finding:
    """`store` is the slot's first."""
    if store is None:
        message = f"`{slot}` is read here, but nothing ever stores to it"
    elif is_unstored:
        message = f"no path stores these bytes of `{slot}` before they are read"
    else:
        message = f"some path gets here without storing all the bytes of `{slot}` that are read"
    if store and (leaving := exit_before(function, store)):
        message += f", as control can leave on {line_of(leaving)}, ahead of the store"
    is_wrong = (is_unstored or store is None) and not _drops_undefined_value(function)
    return Finding(
        UNSTORED_SLOT if is_wrong else PARTLY_STORED_SLOT,
        place,
        message,
        help=f"the slot's first store is on {line_of(store)}" if store else "",
        related=(Related(store, f"`{slot}` is stored here"),) if store else (),
    )
