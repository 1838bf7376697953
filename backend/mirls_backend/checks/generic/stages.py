"""Generic virtual registers, and what the function's properties allow of them."""

from mirls_backend.checks.kinds import function_check
from mirls_backend.model import Function, RegisterOperand, Site, VirtualRegister
from mirls_backend.readers.body.rules import INVALID_OPERAND, MISSING_REGISTER_CLASS
from mirls_backend.source import edits
from mirls_backend.source.diagnostics import Fix, Report, Rule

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


@function_check
def check_generic_registers(function: Function, report: Report) -> None:
    for virtual in function.virtuals.values():
        if not virtual.is_generic or virtual.is_broken:
            continue
        if problem := _problem(virtual, function):
            for instruction, index in _checked_sites(virtual, function)[:1]:
                report.add(problem[0], instruction.operand_span(index), f"`{virtual}` {problem[1]}")
        for instruction, index in virtual.uses:
            operand = instruction.operands[index]
            if isinstance(operand, RegisterOperand) and operand.is_undef and not instruction.is_broken:
                edit = edits.change_flags(instruction, index, remove=("undef",))
                report.add(
                    INVALID_OPERAND,
                    instruction.operand_span(index),
                    "a generic register cannot be `undef`; define it with `G_IMPLICIT_DEF`",
                    fixes=[Fix("remove-flag", "Remove `undef`", (edit,))] if virtual.definitions else [],
                )


def _problem(virtual: VirtualRegister, function: Function) -> tuple[Rule, str] | None:
    type, bank = virtual.type, virtual.bank
    if function.is_selected:
        return SELECTION_STAGE, "needs a register class, since the function is `selected: true`"
    if type is None:
        return MISSING_REGISTER_CLASS, "is generic, but is never given a type"
    if bank is None and function.has_banks_selected:
        return SELECTION_STAGE, "needs a bank, since the function is `regBankSelected: true`"
    if bank and not type.is_scalable and type.bits > bank.max_size_bits:
        return SELECTION_STAGE, f"is `{type}`, but bank `{bank.name}` holds {bank.max_size_bits} bits at most"
    return None


def _checked_sites(virtual: VirtualRegister, function: Function) -> list[Site]:
    """A debug value may name a register whose definition a pass has removed."""
    may_dangle = not virtual.definitions and not function.tracks_debug_values
    return [
        (instruction, index)
        for instruction, index in virtual.definitions + virtual.uses
        if not instruction.is_broken and not (may_dangle and instruction.opcode.name.startswith("DBG_VALUE"))
    ]
