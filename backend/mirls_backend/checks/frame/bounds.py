"""Accesses that leave their stack object."""

from mirls_backend.analyses.slot_uses import slot_uses
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.facets.accesses import SlotAccess
from mirls_backend.model import Function, Instruction, StackObject
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import at_declaration
from mirls_backend.model.rule import Rule

FRAME_BOUNDS = Rule(
    "frame-bounds",
    "warning",
    "An access reaches outside its stack object.",
    """
    Frame lowering may put any object next to any other, so the bytes outside belong to something else.
    Either the offset is wrong, or the slot is too small for what is kept in it.
    """,
    """
    stack:
      - { id: 0, type: spill-slot, size: 4, alignment: 4 }
    body: |
      bb.0:
        liveins: $r2d
        STG $r2d, %stack.0, 0, $noreg
    """,
)


@function_check(Phase.FLOW, lambda has: has.slots)
def check_bounds(function: Function, report: Report) -> None:
    if function.broken.frame:
        return
    for instruction, accesses in slot_uses(function).accesses.items():
        for use in accesses:
            offset, size, slot = use.offset, use.access.size, use.slot
            if offset is None or not size or size < 0 or 0 <= offset <= slot.size - size:
                continue
            if _has_known_extent(slot) and (offset < 0 or offset + size > _usable_size(use)):
                _report(instruction, use, offset, size, report)


def _has_known_extent(slot: StackObject) -> bool:
    # A fixed object is often only a marker for an area, such as that of the variable arguments.
    is_marker = slot.is_fixed and not slot.is_spill_slot
    return slot.size > 0 and slot.kind != "variable-sized" and slot.stack_id == "default" and not is_marker


def _usable_size(use: SlotAccess) -> int:
    """LLVM may widen a load from a variable as far as the alignment goes."""
    slot = use.slot
    may_be_widened = not (use.access.is_store or slot.is_spill_slot)
    return slot.size + (-slot.size % max(slot.alignment, 1) if may_be_widened else 0)


def _report(instruction: Instruction, use: SlotAccess, offset: int, size: int, report: Report) -> None:
    access, slot = use.access, use.slot
    blamed, help = access.base, ""
    if offset == 0 and access.whole_register is not None:
        register = instruction.operands[access.whole_register].text
        message = f"`{slot.slot}` has {_bytes(slot.size)}, too few for the {size} of `{register}`"
        help = f"give the slot `size: {size}`"
    else:
        verb = "writes" if access.is_store else "reads"
        extent = f"byte {offset}" if size == 1 else f"bytes {offset} to {offset + size - 1}"
        problem = "starts at byte 0" if offset < 0 else f"has only {_bytes(slot.size)}"
        message = f"`{instruction.opcode.name}` {verb} {extent} of `{slot.slot}`, which {problem}"
        if offset and access.offset_operand is not None:
            blamed = access.offset_operand
    related = [Related(at_declaration(slot.slot), f"`{slot.slot}` is declared here")]
    report.add(FRAME_BOUNDS, (instruction, blamed), message, help=help, related=related)


def _bytes(count: int) -> str:
    return "1 byte" if count == 1 else f"{count} bytes"
