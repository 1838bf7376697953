"""Comparisons whose result never reaches the instruction that seems meant to test it."""

from mirls_backend.analyses.register_effects import effect_of
from mirls_backend.checks.kinds import instruction_check
from mirls_backend.checks.liveness.rules import OVERWRITTEN_COMPARISON
from mirls_backend.model import Function, Instruction, Target
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import line_of
from mirls_backend.tables import Opcode, Register


def _only_compares(opcode: Opcode, target: Target) -> bool:
    return opcode.is_compare and not opcode.num_defs and len(opcode.implicit_defs) == 1


@instruction_check(_only_compares)
def check_comparison(function: Function, comparison: Instruction, report: Report) -> None:
    (status,) = comparison.opcode.implicit_defs
    if not effect_of(comparison.operation).becomes_live & status.bit or comparison.is_inside_bundle:
        return
    writer = _next_to_touch(function, comparison, status)
    if writer is None or writer.opcode.is_compare or _reads(writer, status):
        return
    if not effect_of(writer.operation).becomes_live & status.bit:
        return
    reader = _next_to_touch(function, writer, status)
    if reader is None or not _reads(reader, status):
        return
    defining = (
        i for i, operand in writer.operation.physicals if operand.is_def and operand.physical is status
    )
    report.add(
        OVERWRITTEN_COMPARISON,
        (writer, next(defining, 0)),
        f"this overwrites the result of the comparison on {line_of(comparison)}, "
        f"so {line_of(reader)} tests `{writer.opcode.name}` instead",
        related=[Related(comparison, "nothing reads this result"), Related(reader, "tested here")],
    )


def _reads(instruction: Instruction, status: Register) -> bool:
    return any(register.units & status.units for _, register in effect_of(instruction.operation).reads)


def _next_to_touch(function: Function, start: Instruction, status: Register) -> Instruction | None:
    """None if the block ends first, or what happens is unclear."""
    instructions = start.block.instructions
    for index in range(start.index + 1, len(instructions)):
        instruction = instructions[index]
        if (
            instruction in function.broken.instructions
            or instruction.is_inside_bundle
            or instruction.opcode.is_call
        ):
            return None
        if effect_of(instruction.operation).written & status.bit or _reads(instruction, status):
            return instruction
        if instruction.opcode.is_branch:
            return None
    return None
