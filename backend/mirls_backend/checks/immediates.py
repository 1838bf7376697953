"""Immediates against the values that their place can hold."""

from mirls_backend.checks.kinds import any_opcode, operation_check
from mirls_backend.checks.operands.wording import place
from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.layouts import Layouts
from mirls_backend.facets.limits import Limit
from mirls_backend.model import FrameIndex, Instruction, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.operands import FloatImmediate
from mirls_backend.model.rule import Rule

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
MISPLACED_SLOT = Rule(
    "misplaced-slot",
    "warning",
    "A stack slot stands in a field that holds only a small number.",
    """
    Frame lowering turns a slot into a register and an offset, so it belongs where an address's base does.
    Anywhere else, the operands are probably out of order.
    """,
    """
    stack:
      - { id: 0, size: 8 }
    body: |
      bb.0:
        $r2d = LGHI %stack.0
    """,
)


@operation_check(any_opcode)
def check_immediates(target: Target, instruction: Instruction, report: Report) -> None:
    operation = instruction.operation
    if len(operation.virtuals) + len(operation.physicals) == len(operation.operands):
        return
    immediates = Immediates.of(target)
    for index, usual in immediates.limits(instruction.opcode).items():
        value = instruction.immediate(index)
        if value is None:
            _check_for_slot(target, instruction, index, usual, report)
            _check_for_float(target, instruction, index, report)
            continue
        limit = immediates.limit_in(instruction, index, usual)
        if limit is None or limit.accepts(value):
            continue
        effect, help, fixes = immediates.advice(instruction, index)
        message = f"{place(target, instruction.opcode, index)} must be {limit.words}, but is {value}"
        report.add(
            INVALID_IMMEDIATE if limit.is_verified else IMMEDIATE_RANGE,
            (instruction, index),
            f"{message}: {effect}" if effect else message,
            help=help,
            fixes=fixes,
        )


def _check_for_slot(
    target: Target, instruction: Instruction, index: int, limit: Limit, report: Report
) -> None:
    opcode, operand = instruction.opcode, instruction.operands[index]
    if isinstance(operand, FrameIndex) and opcode.operands[index].register_class is None:
        where = place(target, opcode, index)
        message = f"{where} must be {limit.words}, but `{operand.text}` is a stack slot"
        report.add(MISPLACED_SLOT, (instruction, index), message)


def _check_for_float(target: Target, instruction: Instruction, index: int, report: Report) -> None:
    opcode, operand = instruction.opcode, instruction.operands[index]
    if (
        isinstance(operand, FloatImmediate)
        and Layouts.of(target).field(opcode, index).role == "encoded float"
    ):
        _, help, fixes = Immediates.of(target).advice(instruction, index)
        message = (
            f"{place(target, opcode, index)} must be an integer, or llc crashes as it prints `{operand.text}`"
        )
        report.add(IMMEDIATE_RANGE, (instruction, index), message, help=help, fixes=fixes)
