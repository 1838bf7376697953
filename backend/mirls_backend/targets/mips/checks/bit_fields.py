"""The bit fields of `ext` and `ins`. The position and the size alone are among the limits of immediates."""

from mirls_backend.checks.kinds import named, operation_check
from mirls_backend.checks.operands.wording import place
from mirls_backend.model import Instruction, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule
from mirls_backend.targets.mips.bit_fields import BIT_FIELDS

BIT_FIELD = Rule(
    "mips-bit-field",
    "error",
    "An `ext` or `ins` names a bit field that this form of it cannot reach.",
    """
    The position and the size are immediates, and the field lies within the register. A 64-bit register
    takes three forms: the plain one for low, short fields, `M` for long ones, and `U` for those that start in
    the upper word.
    """,
    """
    liveins: $a0
    $v0 = EXT $a0, 24, 16
    """,
    flags="-mtriple=mips -mcpu=mips32r2",
)


@operation_check(named(*BIT_FIELDS))
def check_bit_field(target: Target, instruction: Instruction, report: Report) -> None:
    opcode = instruction.opcode
    position, size = instruction.immediate(2), instruction.immediate(3)
    for index, value in (2, position), (3, size):
        if value is None:
            operand = instruction.operands[index]
            message = (
                f"{place(target, opcode, index)} must be an immediate, but `{operand.text}` is {operand.noun}"
            )
            report.add(BIT_FIELD, (instruction, index), message)
    if position is None or size is None:
        return
    positions, sizes, ends = BIT_FIELDS[opcode.name]
    is_each_right = positions.min <= position <= positions.max and sizes.min <= size <= sizes.max
    if is_each_right and not ends.min <= position + size <= ends.max:
        is_too_long = position + size > ends.max
        reach = f"stops at bit {ends.max - 1}" if is_too_long else f"must reach bit {ends.min - 1}"
        message = (
            f"the field is bits {position} to {position + size - 1}, but that of `{opcode.name}` {reach}"
        )
        report.add(BIT_FIELD, (instruction, 3), message, help=_other_form(opcode.name, position, size))


def _other_form(name: str, position: int, size: int) -> str:
    for other, reach in BIT_FIELDS.items():
        values = zip((position, size, position + size), reach, strict=True)
        if other[:4] == name[:4] and all(bounds.min <= value <= bounds.max for value, bounds in values):
            return f"`{other}` reaches this field"
    return ""
