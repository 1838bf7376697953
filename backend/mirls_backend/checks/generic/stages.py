"""Generic virtual registers, and what the function's properties allow of them."""

from collections.abc import Collection

from mirls_backend.checks.kinds import virtuals_check
from mirls_backend.model import Function, RegisterOperand, Site, VirtualRegister
from mirls_backend.model.changes import change_flags
from mirls_backend.model.findings import Fix, Report
from mirls_backend.model.rule import Rule
from mirls_backend.readers.body.rules import INVALID_OPERAND, MISSING_REGISTER_CLASS

SELECTION_STAGE = Rule(
    "selection-stage",
    "error",
    "Something generic remains after the stage of GlobalISel that removes it.",
    """
    With `regBankSelected: true`, every generic register has a bank that can hold it. With
    `selected: true`, no generic register or instruction is left.
    """,
    """
    regBankSelected: true
    body: |
      bb.0:
        %0:_(s32) = G_IMPLICIT_DEF
    """,
    "-mtriple=aarch64",
)


@virtuals_check
def check_generic_registers(
    function: Function, virtuals: Collection[VirtualRegister], report: Report
) -> None:
    for virtual in virtuals:
        if not virtual.is_generic or virtual.name in function.broken.virtuals:
            continue
        if problem := _problem(virtual, function):
            for instruction, index in _checked_sites(virtual, function)[:1]:
                report.add(problem[0], (instruction, index), f"`{virtual}` {problem[1]}")
        for instruction, index in virtual.uses:
            operand = instruction.operands[index]
            if (
                isinstance(operand, RegisterOperand)
                and operand.is_undef
                and instruction not in function.broken.instructions
            ):
                edit = change_flags(instruction, index, remove=("undef",))
                report.add(
                    INVALID_OPERAND,
                    (instruction, index),
                    "a generic register cannot be `undef`; define it with `G_IMPLICIT_DEF`",
                    fixes=[Fix("remove-flag", "Remove `undef`", (edit,))] if virtual.definitions else [],
                )


def _problem(virtual: VirtualRegister, function: Function) -> tuple[Rule, str] | None:
    type, bank = virtual.type, virtual.bank
    if function.is_selected:
        return SELECTION_STAGE, "needs a register class, since the function is `selected: true`"
    if type is None:
        return MISSING_REGISTER_CLASS, "is generic, but is never given a type"
    if bank is None and function.says("regBankSelected"):
        return SELECTION_STAGE, "needs a bank, since the function is `regBankSelected: true`"
    if bank and not type.is_scalable and type.bits > bank.max_size_bits:
        return SELECTION_STAGE, f"is `{type}`, but bank `{bank.name}` holds {bank.max_size_bits} bits at most"
    return None


def _checked_sites(virtual: VirtualRegister, function: Function) -> list[Site]:
    """A debug value may name a register whose definition a pass has removed."""
    may_dangle = not virtual.definitions and not function.says("tracksDebugUserValues")
    return [
        (instruction, index)
        for instruction, index in virtual.definitions + virtual.uses
        if instruction not in function.broken.instructions
        and not (may_dangle and instruction.opcode.name.startswith("DBG_VALUE"))
    ]
