"""Memory operands against what the opcode can do."""

from collections.abc import Sequence

from mirls_backend.analyses.inline_asm import properties
from mirls_backend.checks.kinds import any_opcode, instruction_check
from mirls_backend.model import Function, Instruction, Operation
from mirls_backend.model.findings import Report
from mirls_backend.model.place import at_memory_operand
from mirls_backend.model.rule import Rule

MEMORY_DIRECTION = Rule(
    "memory-direction",
    "error",
    "A memory operand loads or stores, but its instruction does not.",
    "What follows `::` describes an access that the instruction makes, and cannot add one.",
    """
    liveins: $r2d
    $r2d = LG $r2d, 0, $noreg :: (store (s64))
    """,
)


def _abilities(instruction: Instruction) -> tuple[bool, bool]:
    asked = properties(instruction) if instruction.is_inline_asm else ()
    opcode = instruction.opcode
    return opcode.may_load or "mayload" in asked, opcode.may_store or "maystore" in asked


def _check(instruction: Instruction, members: Sequence[Instruction], report: Report) -> None:
    loads, stores = map(any, zip(*map(_abilities, members), strict=True))
    for index, access in enumerate(instruction.memory_operands):
        if (access.is_load and not loads) or (access.is_store and not stores):
            missing = "load" if access.is_load and not loads else "store"
            does = "only stores" if stores else "only loads" if loads else "does not access memory"
            message = f"this memory operand is a {missing}, but `{instruction.opcode.name}` {does}"
            report.add(MEMORY_DIRECTION, at_memory_operand(instruction, index), message)


def _exceeds_opcode(form: Operation) -> bool:
    for access in form.memory_operands:
        if access.is_load > form.opcode.may_load or access.is_store > form.opcode.may_store:
            return True
    return False


@instruction_check(any_opcode, _exceeds_opcode)
def check_memory_direction(function: Function, instruction: Instruction, report: Report) -> None:
    # The first instruction of a bundle speaks for all of it.
    members = [instruction] if instruction.is_inside_bundle else instruction.bundle
    if not any(member in function.broken.instructions for member in members):
        _check(instruction, members, report)
