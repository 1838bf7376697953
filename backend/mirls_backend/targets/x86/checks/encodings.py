"""Operands that X86 has no way to encode."""

from mirls_backend.checks.kinds import operation_check
from mirls_backend.checks.operands.shape import OPERAND_KIND
from mirls_backend.checks.operands.wording import place
from mirls_backend.facets.layouts import (
    Layouts,
)
from mirls_backend.model import Instruction, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.immediates import has_index, is_address_verified

HIGH_BYTE = Rule(
    "x86-high-byte",
    "warning",
    "`$ah`, `$bh`, `$ch` or `$dh` is in an instruction that needs a REX prefix.",
    """
    With that prefix their numbers mean `$spl`, `$bpl`, `$sil` and `$dil`, so llc stops when it writes the
    object file. Those four need it, and so do `$r8` and later registers, and 64-bit operations.
    """,
    """
    liveins: $ah
    $sil = MOV8rr $ah
    """,
    flags="-mtriple=x86_64",
)


def _may_hold_a_byte(opcode: Opcode, target: Target) -> bool:
    classes = (operand.register_class for operand in opcode.operands)
    takes_byte = any(held is not None and held.name.startswith("gr8") for held in classes)
    return opcode.name == "COPY" or (takes_byte and encoding.is_encoded(opcode))


@operation_check(_may_hold_a_byte)
def check_high_byte(target: Target, instruction: Instruction, report: Report) -> None:
    for index, high in instruction.operation.physicals:
        if (
            high.text[1:] in encoding.HIGH_BYTES
            and not high.is_implicit
            and (cause := _cause_of_rex(instruction))
        ):
            message = f"`{high.text}` cannot be encoded here, because `{cause}` needs a REX prefix"
            help = "go through `$al`, `$bl`, `$cl` or `$dl`"
            report.add(HIGH_BYTE, (instruction, index), message, help=help)
            return


def _cause_of_rex(instruction: Instruction) -> str:
    for _, operand in instruction.operation.physicals:
        if operand.physical and not operand.is_implicit and encoding.needs_rex(operand.physical):
            return operand.text
    return instruction.opcode.name if encoding.has_rex_w(instruction.opcode) else ""


@operation_check(lambda opcode, target: encoding.address_start(opcode) is not None)
def check_scale_kind(target: Target, instruction: Instruction, report: Report) -> None:
    base = Layouts.of(target).position(instruction.opcode, "base")
    if base is None or instruction.immediate(index := base + encoding.SCALE) is not None:
        return
    if has_index(instruction, base) and is_address_verified(instruction, base):
        where, scale = (
            place(target, instruction.opcode, index),
            instruction.operands[index],
        )
        message = f"{where} must be 1, 2, 4 or 8, but `{scale.text}` is {scale.noun}"
        report.add(OPERAND_KIND, (instruction, index), message)
