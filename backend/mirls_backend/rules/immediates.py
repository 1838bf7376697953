"""Immediates against the values that their place can hold."""

from mirls_backend.checks import form_check
from mirls_backend.diagnostics import Report, Rule
from mirls_backend.model import Instruction
from mirls_backend.rules.operands.wording import place
from mirls_backend.targets.common.immediates import Immediates

IMMEDIATE_RANGE = Rule(
    "immediate-range",
    "warning",
    "An immediate, offset, mask or length does not fit its place, and llc's verifier does not notice.",
    """
    A release build of llc cuts the value down to the bits of its field, or prints assembly that no assembler
    takes. The offset from a stack slot is free, because frame lowering finds a way to reach it.
    """,
    """
    liveins: $r2l
    $r2l = AHI $r2l, 70000, implicit-def dead $cc
    """,
)
INVALID_IMMEDIATE = Rule(
    "invalid-immediate",
    "error",
    "An immediate has a value that the target's verifier rejects.",
    "The hover on the number shows the values that its place takes.",
    "$x10 = ADDI $x0, 4096",
    flags="-mtriple=riscv64",
)


@form_check(lambda opcode, target: Immediates.of(target).limits(opcode))
def check_immediates(instruction: Instruction, report: Report) -> None:
    target = instruction.function.target
    immediates = Immediates.of(target)
    for index, usual in immediates.limits(instruction.opcode).items():
        value = instruction.immediate(index)
        limit = None if value is None else immediates.limit_in(instruction, index, usual)
        if value is None or limit is None or limit.accepts(value):
            continue
        effect, help, fixes = immediates.advice(instruction, index)
        message = f"{place(target, instruction.opcode, index)} must be {limit.words}, but is {value}"
        report.add(
            INVALID_IMMEDIATE if limit.is_verified else IMMEDIATE_RANGE,
            instruction.operand_span(index),
            f"{message}: {effect}" if effect else message,
            help=help,
            fixes=fixes,
        )
