"""Debug instructions, and the numbers by which they refer to others."""

from itertools import chain

from mirls_backend.checks.kinds import Phase, function_check, named, operation_check
from mirls_backend.model import Block, Function, Instruction, Target, analysis
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import at_opcode, at_word, line_of
from mirls_backend.model.rule import Rule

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
def check_location(target: Target, instruction: Instruction, report: Report) -> None:
    # llc lets tests abbreviate a debug value, and asks this only of one with all four operands.
    if len(instruction.operands) == 4 and instruction.operation.trailer("debug-location") is None:
        report.add(
            DEBUG_INFO, at_opcode(instruction), f"`{instruction.opcode.name}` needs a `debug-location`"
        )


@operation_check(lambda opcode, _: opcode.is_meta)
def check_meta_number(target: Target, instruction: Instruction, report: Report) -> None:
    if _number(instruction):
        message = f"`{instruction.opcode.name}` becomes no machine code, so it cannot have a `{_NUMBER}`"
        report.add(DEBUG_INFO, at_word(instruction, _NUMBER), message)


@analysis
def _numbered(block: Block) -> list[tuple[Instruction, str]]:
    heads = (each for each in block.instructions if each.operation.trailers and not each.is_inside_bundle)
    return [(instruction, number) for instruction in heads if (number := _number(instruction))]


@function_check(Phase.FLOW, lambda has: has.ir)
def check_numbers_differ(function: Function, report: Report) -> None:
    if function.ir is None or function.ir.subprogram is None:
        return
    owners: dict[str, Instruction] = {}
    for instruction, number in chain.from_iterable(map(_numbered, function.blocks)):
        if owners.setdefault(number, instruction) is not instruction:
            first = at_word(owners[number], _NUMBER)
            message = f"number {number} is already that of the instruction on {line_of(first)}"
            report.add(
                DEBUG_INFO, at_word(instruction, _NUMBER), message, related=[Related(first, "the first")]
            )
