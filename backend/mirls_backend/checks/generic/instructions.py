"""What every generic instruction must satisfy, and the entry to each opcode's own type rule."""

from functools import lru_cache

from mirls_backend.checks.generic import memory, scalars, vectors
from mirls_backend.checks.generic.requirements import (
    GENERIC_MEMORY,
    GENERIC_OPERAND,
    TypeRequirements,
    TypeRules,
    UnmetDemandError,
)
from mirls_backend.checks.generic.stages import SELECTION_STAGE
from mirls_backend.checks.kinds import instruction_check
from mirls_backend.model import BlockOperand, Instruction, IntrinsicOperand, RegisterOperand
from mirls_backend.source.diagnostics import Related, Report
from mirls_backend.tables import Opcode

_RULES = TypeRules({**scalars.RULES, **vectors.RULES, **memory.RULES})
_INTRINSIC_OPCODES = {
    (False, False): "G_INTRINSIC",
    (False, True): "G_INTRINSIC_W_SIDE_EFFECTS",
    (True, False): "G_INTRINSIC_CONVERGENT",
    (True, True): "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS",
}


@_RULES.of(*_INTRINSIC_OPCODES.values())
def _intrinsic(it: TypeRequirements) -> None:
    results = [isinstance(operand, RegisterOperand) and operand.is_def for operand in it.operands]
    index = [*results, False].index(False)
    intrinsic = it.instruction.function.target.tables.intrinsic(it.operand(index, IntrinsicOperand).name)
    if intrinsic is None:
        return
    opcode = _INTRINSIC_OPCODES[intrinsic.is_convergent, intrinsic.accesses_memory]
    if opcode != it.name:
        effects = "has side effects" if intrinsic.accesses_memory else "has no side effects"
        convergence = "is convergent" if intrinsic.is_convergent else "is not convergent"
        it.fail(
            index, f"`@{intrinsic.name}` {effects} and {convergence}, so it needs `{opcode}`", GENERIC_OPERAND
        )


@_RULES.of("G_BR", "G_BRCOND")
def _branch(it: TypeRequirements) -> None:
    it.operand(len(it.instruction.opcode.operands) - 1, BlockOperand)


@lru_cache(maxsize=2048)
def _type_groups(opcode: Opcode) -> list[list[int]]:
    """The operands that must have one type, for each of the opcode's types."""
    groups: dict[int, list[int]] = {}
    for index, operand in enumerate(opcode.operands):
        if operand.type_index is not None:
            groups.setdefault(operand.type_index, []).append(index)
    return list(groups.values())


@instruction_check(lambda opcode, _: opcode.is_generic or opcode.is_optimization_hint)
def check_generic_instruction(instruction: Instruction, report: Report) -> None:
    it = TypeRequirements(instruction)
    try:
        if instruction.block.function.is_selected:
            it.fail(
                None, f"`{it.name}` cannot remain in a function that is `selected: true`", SELECTION_STAGE
            )
        for index, operand in instruction.operation.physicals:
            message = f"`{it.name}` takes only virtual registers; `COPY` to or from `{operand.text}`"
            it.fail(index, message, GENERIC_OPERAND)
        for group in _type_groups(instruction.opcode):
            it.same_type(group)
        if rule := _RULES.get(it.name):
            rule(it)
    except UnmetDemandError as unmet:
        _report(instruction, unmet, report)
        if instruction.opcode.is_branch and unmet.rule is GENERIC_OPERAND:
            block = instruction.block
            instruction.is_broken = block.has_broken_instruction = True
            block.has_broken_successors |= not block.successor_lines


def _report(instruction: Instruction, unmet: UnmetDemandError, report: Report) -> None:
    indices = [unmet.other]
    if unmet.index is None:
        span = instruction.opcode_span
    elif unmet.rule is GENERIC_MEMORY:
        span = instruction.memory_operand_span(unmet.index)
    else:
        span = instruction.operand_span(unmet.index)
        indices.insert(0, unmet.index)
    related = [
        Related(definition.operand_span(position), f"`{virtual}` is defined as `{virtual.type}`")
        for virtual in (instruction.virtual(index) for index in indices if index is not None)
        if virtual and virtual.type
        for definition, position in virtual.definitions[:1]
        if definition is not instruction
    ]
    report.add(unmet.rule, span, unmet.message, related=related)
