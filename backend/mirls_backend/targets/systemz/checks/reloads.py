"""Reloads that forget that SystemZ is big-endian."""

from mirls_backend.analyses.slot_uses import slot_uses
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.model import Function, Instruction
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.rule import Rule

HIGH_PART_RELOAD = Rule(
    "systemz-high-part-reload",
    "hint",
    "A narrow load from the start of a spill slot reads the high part of the register that was spilled.",
    "SystemZ is big-endian, so the low word of a spilled 64-bit register is at offset 4.",
    """
    stack:
      - { id: 0, type: spill-slot, size: 8, alignment: 8 }
    body: |
      bb.0:
        liveins: $r2d
        STG $r2d, %stack.0, 0, $noreg
        $r2l = L %stack.0, 0, $noreg
    """,
)

_INTEGER_SPILLS = {"STG": 8, "ST": 4, "STY": 4, "STMux": 4}


@function_check(Phase.FLOW, lambda has: has.slots)
def check_narrow_reloads(function: Function, report: Report) -> None:
    uses = slot_uses(function)
    stores: dict[str, list[Instruction]] = {}
    narrow = []
    for instruction, accesses in uses.accesses.items():
        for use in accesses:
            if use.access.is_store:
                stores.setdefault(use.slot.slot, []).append(instruction)
            elif (
                use.slot.is_spill_slot and use.offset == 0 and (use.access.size or 8) < min(use.slot.size, 8)
            ):
                narrow.append((instruction, use))
    for instruction, use in narrow:
        slot, size, spills = use.slot, use.access.size or 0, stores.get(use.slot.slot)
        if not spills or slot.slot in uses.escaped or instruction.opcode.name == "LFH":
            continue
        if all(_INTEGER_SPILLS.get(spill.opcode.name) == slot.size for spill in spills):
            report.add(
                HIGH_PART_RELOAD,
                (instruction, use.access.base + 1),
                f"this reads the high {8 * size} bits of the {8 * slot.size} that were spilled",
                help=f"the low ones are at offset {slot.size - size}",
                related=[Related(spills[0], "spilled here")],
            )
