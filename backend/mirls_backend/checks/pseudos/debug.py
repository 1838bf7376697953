"""Debug instructions, and the numbers by which they refer to others."""

from mirls_backend.checks.kinds import function_check, named, operation_check
from mirls_backend.model import Function, Instruction
from mirls_backend.source.diagnostics import Related, Report, Rule, line_of

DEBUG_INFO = Rule(
    "debug-info",
    "error",
    "A debug value lacks its location, or a `debug-instr-number` is misplaced or repeated.",
    """
    A complete `DBG_VALUE` needs a `debug-location`. A `debug-instr-number` names one real instruction,
    so that `DBG_INSTR_REF` can refer to its result.
    """,
    "$r2d = IMPLICIT_DEF debug-instr-number 1",
)
_NUMBER = "debug-instr-number"


def _number(instruction: Instruction) -> str:
    """Empty if it has none; 0 means none too."""
    return (instruction.operation.trailer(_NUMBER) or "").lstrip("0")


@operation_check(named("DBG_VALUE", "DBG_VALUE_LIST"))
def check_location(instruction: Instruction, report: Report) -> None:
    # llc lets tests abbreviate a debug value, and asks this only of one with all four operands.
    if len(instruction.operands) == 4 and instruction.operation.trailer("debug-location") is None:
        report.add(
            DEBUG_INFO, instruction.opcode_span, f"`{instruction.opcode.name}` needs a `debug-location`"
        )


@operation_check(lambda opcode, _: opcode.is_meta)
def check_meta_number(instruction: Instruction, report: Report) -> None:
    if _number(instruction):
        message = f"`{instruction.opcode.name}` becomes no machine code, so it cannot have a `{_NUMBER}`"
        report.add(DEBUG_INFO, instruction.token_span(_NUMBER), message)


@function_check
def check_numbers_differ(function: Function, report: Report) -> None:
    if function.ir is None or _NUMBER not in function.text or function.ir.subprogram is None:
        return
    owners: dict[str, Instruction] = {}
    for instruction in function.instructions():
        number = "" if instruction.is_inside_bundle else _number(instruction)
        if number and owners.setdefault(number, instruction) is not instruction:
            first = owners[number].token_span(_NUMBER)
            message = f"number {number} is already that of the instruction on {line_of(first)}"
            report.add(
                DEBUG_INFO, instruction.token_span(_NUMBER), message, related=[Related(first, "the first")]
            )
