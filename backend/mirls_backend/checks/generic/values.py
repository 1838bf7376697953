"""Generic instructions that llc accepts, though they have no meaning."""

from mirls_backend.checks.kinds import instruction_check, named, operation_check
from mirls_backend.model import Function, Instruction, Predicate, Target, TypedImmediate
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule

GENERIC_PREDICATE = Rule(
    "generic-predicate",
    "warning",
    "A generic comparison has no predicate of its own kind.",
    "`G_ICMP` takes `intpred(...)`, and `G_FCMP` takes `floatpred(...)`. llc fails only when it selects.",
    """
    %0:_(s32) = G_IMPLICIT_DEF
    %1:_(s1) = G_ICMP floatpred(oeq), %0, %0
    """,
    "-mtriple=aarch64",
)
CONSTANT_WIDTH = Rule(
    "constant-width",
    "warning",
    "A typed integer does not fit its type.",
    "llc keeps the low bits without a word, so the constant is not the one that is written.",
    "%0:_(s8) = G_CONSTANT i8 300",
    "-mtriple=aarch64",
)
SHIFT_AMOUNT = Rule(
    "shift-amount",
    "warning",
    "A generic shift moves every bit out, which makes its result poison.",
    "The amount must be less than the width of the value.",
    """
    %0:_(s32) = G_IMPLICIT_DEF
    %1:_(s32) = G_CONSTANT i32 32
    %2:_(s32) = G_SHL %0, %1
    """,
    "-mtriple=aarch64",
)


@operation_check(named("G_ICMP", "G_FCMP"))
def check_predicate(target: Target, instruction: Instruction, report: Report) -> None:
    predicate, name = instruction.operands[1], instruction.opcode.name
    is_float = name == "G_FCMP"
    if not isinstance(predicate, Predicate) or predicate.is_float != is_float:
        wanted = "floatpred" if is_float else "intpred"
        report.add(GENERIC_PREDICATE, (instruction, 1), f"`{name}` needs `{wanted}(...)` here")


@operation_check(named("G_CONSTANT"))
def check_constant_width(target: Target, instruction: Instruction, report: Report) -> None:
    constant = instruction.operands[1]
    if (
        isinstance(constant, TypedImmediate)
        and not -(2 ** (constant.bits - 1)) <= constant.value < 2**constant.bits
    ):
        kept = constant.value % 2**constant.bits
        message = f"this value does not fit in {constant.bits} bits, and becomes {kept}"
        report.add(CONSTANT_WIDTH, (instruction, 1), message)


@instruction_check(named("G_SHL", "G_LSHR", "G_ASHR"))
def check_shift_amount(function: Function, instruction: Instruction, report: Report) -> None:
    value, amount = function.virtual_at(instruction, 1), function.virtual_at(instruction, 2)
    if not (value and value.type and amount and len(amount.definitions) == 1):
        return
    definition = amount.definitions[0][0]
    constant = definition.operands[-1]
    is_constant = definition.opcode.name == "G_CONSTANT" and definition not in function.broken.instructions
    if is_constant and isinstance(constant, TypedImmediate) and not 0 <= constant.value < value.type.bits:
        message = f"shifting an `{value.type}` by {constant.value} gives poison"
        report.add(SHIFT_AMOUNT, (instruction, 2), message)
