"""What llc's verifier demands of single RISC-V instructions, the ranges of immediates aside."""

from mirls_backend.checks.immediates import IMMEDIATE_RANGE, INVALID_IMMEDIATE
from mirls_backend.checks.kinds import Applies, Phase, instruction_check, operation_check
from mirls_backend.checks.operands.shape import OPERAND_KIND
from mirls_backend.checks.operands.wording import place, signature
from mirls_backend.facets.layouts import (
    Layouts,
)
from mirls_backend.model import Function, Immediate, Instruction, RegisterOperand, Target
from mirls_backend.model.changes import InsertOperands
from mirls_backend.model.damage import broken_instruction
from mirls_backend.model.findings import Fix, Report
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode, OperandInfo
from mirls_backend.tables.versions import (
    RISCV_REFUSES_REGISTERS_AS_IMMEDIATES_SINCE,
    RISCV_STRICT_IMMEDIATES_SINCE,
)
from mirls_backend.targets.riscv.layouts import DYNAMIC_ROUNDING, is_relocated

UNREAD_ROUNDING_MODE = Rule(
    "riscv-dynamic-rounding",
    "error",
    "A vector instruction takes its rounding mode from `$frm`, but does not say that it reads it.",
    "Without `implicit $frm`, the instruction could be moved past a change of the mode.",
    "$v8 = PseudoVFADD_VV_M1_E32 undef $v8, undef $v9, undef $v10, 7, 1, 5, 0",
    flags="-mtriple=riscv64 -mattr=+v",
)
VECTOR_LENGTH = Rule(
    "riscv-vector-length",
    "error",
    "The length operand of a vector pseudo is a physical register.",
    """
    It is a virtual register or a constant until `vsetvli` is inserted, and `$noreg` from then on. llc's
    verifier crashes on a physical one.
    """,
    """
    liveins: $x10
    $v8 = PseudoVADD_VV_M1 undef $v8, undef $v9, undef $v10, $x10, 5, 0
    """,
    flags="-mtriple=riscv64 -mattr=+v",
)

_ALWAYS_NUMBERS = ("element width", "policy")


def _is_immediate(operand: OperandInfo) -> bool:
    return operand.kind == "target" and operand.register_class is None


def _has(role: str) -> Applies:
    return lambda opcode, target: Layouts.of(target).position(opcode, role)


def _position(target: Target, instruction: Instruction, role: str) -> int:
    return Layouts.of(target).position(instruction.opcode, role) or 0


def _is_strict(target: Target) -> bool:
    return target.tables.llvm_version >= RISCV_STRICT_IMMEDIATES_SINCE


def _report_kind(target: Target, instruction: Instruction, index: int, wanted: str, report: Report) -> None:
    opcode, operand = instruction.opcode, instruction.operands[index]
    message = f"{place(target, opcode, index)} must be {wanted}, but `{operand.text}` is {operand.noun}"
    help = f"the form is `{signature(target, opcode)}`"
    report.add(OPERAND_KIND, (instruction, index), message, help=help)


def _checked_immediates(opcode: Opcode, target: Target) -> list[int]:
    if target.tables.llvm_version >= RISCV_REFUSES_REGISTERS_AS_IMMEDIATES_SINCE:
        return [index for index, operand in enumerate(opcode.operands) if _is_immediate(operand)]
    return [
        index
        for index, field in Layouts.of(target).layout(opcode).fields.items()
        if field.role in _ALWAYS_NUMBERS
    ]


@operation_check(_checked_immediates, Phase.STRUCTURE)
def check_immediate_kinds(target: Target, instruction: Instruction, report: Report) -> None:
    for index in _checked_immediates(instruction.opcode, target):
        operand = instruction.operands[index]
        if isinstance(operand, Immediate):
            continue
        if isinstance(operand, RegisterOperand) or not _may_be_symbol(target, instruction, index):
            _report_kind(target, instruction, index, "an immediate", report)
            report.distrust(broken_instruction(instruction))


def _may_be_symbol(target: Target, instruction: Instruction, index: int) -> bool:
    opcode = instruction.opcode
    if _is_strict(target):
        return is_relocated(target.tables, opcode.operands[index])
    return Layouts.of(target).field(opcode, index).role not in _ALWAYS_NUMBERS


@operation_check(_has("vector length"))
def check_constant_length(target: Target, instruction: Instruction, report: Report) -> None:
    index = _position(target, instruction, "vector length")
    value = instruction.immediate(index)
    if value is None and instruction.register(index) is None:
        _report_kind(target, instruction, index, "a register or an immediate", report)
    elif value is not None and not -1 <= value <= 31:
        where = place(target, instruction.opcode, index)
        report.add(
            INVALID_IMMEDIATE if _is_strict(target) else IMMEDIATE_RANGE,
            (instruction, index),
            f"{where} must be from 0 to 31, or -1 for every element, but is {value}",
            help="put a greater length in a register",
        )


@instruction_check(_has("vector length"), reads_other_blocks=True)
def check_length_register(function: Function, instruction: Instruction, report: Report) -> None:
    for index, operand in instruction.operation.physicals:
        # llc looks up the virtual register with the same number, and gets by if there is one.
        is_beyond = operand.physical and operand.physical.number >= len(function.virtuals)
        if is_beyond and index == _position(function.target, instruction, "vector length"):
            message = f"the vector length cannot be the physical register `{operand.text}`"
            help = "use a virtual register, a constant, or `$noreg` once `$vl` is set"
            report.add(VECTOR_LENGTH, (instruction, index), message, help=help)


@operation_check(_has("vector rounding"))
def check_dynamic_rounding(target: Target, instruction: Instruction, report: Report) -> None:
    index = _position(target, instruction, "vector rounding")
    reads_mode = any(
        operand.text == "$frm" and not operand.is_def for _, operand in instruction.operation.physicals
    )
    if instruction.immediate(index) == DYNAMIC_ROUNDING and not reads_mode:
        edit = InsertOperands(instruction, len(instruction.operands), ["implicit $frm"])
        fix = Fix("add-implicit-operands", "Add `implicit $frm`", (edit,), is_safe=True)
        message = "rounding mode 7 is dynamic, so this instruction needs `implicit $frm`"
        report.add(UNREAD_ROUNDING_MODE, (instruction, index), message, fixes=[fix])
