"""Indirect jumps in a function that guards them against speculation."""

from mirls_backend.checks.kinds import operation_check
from mirls_backend.model import Instruction, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.place import at_opcode
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode

UNGUARDED_JUMP = Rule(
    "mips-unguarded-jump",
    "error",
    "An indirect jump or call has no hazard barrier, though the function asks for one.",
    "With `+use-indirect-jump-hazard`, from MIPS32 release 2 on, each of them must be in its `.hb` form.",
    """
    liveins: $t9
    JR $t9
    """,
    flags="-mtriple=mips -mcpu=mips32r2 -mattr=+use-indirect-jump-hazard",
)

_GUARDED_FORMS = {
    "JR": "JR_HB",
    "JR64": "JR_HB64",
    "JALR": "JALR_HB",
    "JALR64": "JALR_HB64",
    "JALRPseudo": "JALRHBPseudo",
    "TAILCALLREG": "TAILCALLREGHB",
    "PseudoIndirectBranch": "PseudoIndirectHazardBranch",
}


def _is_unguarded(opcode: Opcode, target: Target) -> bool:
    return (
        opcode.name in _GUARDED_FORMS and {"use-indirect-jump-hazard", "mips32r2"} <= target.tables.features
    )


@operation_check(_is_unguarded)
def check_jump(target: Target, instruction: Instruction, report: Report) -> None:
    name = instruction.opcode.name
    message = f"`{name}` has no hazard barrier, which `+use-indirect-jump-hazard` demands"
    report.add(UNGUARDED_JUMP, at_opcode(instruction), message, help=f"use `{_GUARDED_FORMS[name]}`")
