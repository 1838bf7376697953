"""What every generic instruction must satisfy, and the entry to each opcode's own type rule."""

from functools import lru_cache

from mirls_backend.checks.generic import memory, scalars, vectors
from mirls_backend.checks.generic.requirements import (
    GENERIC_MEMORY,
    GENERIC_OPERAND,
    TypeRequirements,
    TypeRules,
    UnmetRequirement,
)
from mirls_backend.checks.generic.stages import SELECTION_STAGE
from mirls_backend.checks.kinds import instruction_check
from mirls_backend.model import BlockOperand, Function, Instruction, IntrinsicOperand, RegisterOperand
from mirls_backend.model.damage import broken_end, broken_instruction
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import Place, at_memory_operand, at_opcode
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
    intrinsic = it.function.target.tables.intrinsic(it.operand(index, IntrinsicOperand).name)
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
def check_generic_instruction(function: Function, instruction: Instruction, report: Report) -> None:
    it = TypeRequirements(function, instruction)
    try:
        if function.is_selected:
            it.fail(
                None, f"`{it.name}` cannot remain in a function that is `selected: true`", SELECTION_STAGE
            )
        _check_types(it)
    except UnmetRequirement as unmet:
        _report(function, instruction, unmet, report)
        if instruction.opcode.is_branch and unmet.rule is GENERIC_OPERAND:
            report.distrust(broken_instruction(instruction))
            report.distrust(broken_end(instruction.block))


def _check_types(it: TypeRequirements) -> None:
    for index, operand in it.instruction.operation.physicals:
        message = f"`{it.name}` takes only virtual registers; `COPY` to or from `{operand.text}`"
        it.fail(index, message, GENERIC_OPERAND)
    for group in _type_groups(it.opcode):
        it.same_type(group)
    if rule := _RULES.get(it.name):
        rule(it)


def _report(function: Function, instruction: Instruction, unmet: UnmetRequirement, report: Report) -> None:
    from mirls_backend.checks.generic._repairs.guesses import Repairs

    indices = [unmet.other]
    place: Place
    if unmet.index is None:
        place = at_opcode(instruction)
    elif unmet.rule is GENERIC_MEMORY:
        place = at_memory_operand(instruction, unmet.index)
    else:
        place = (instruction, unmet.index)
        indices.insert(0, unmet.index)
    related = [
        Related((definition, position), f"`{virtual}` is defined as `{virtual.type}`")
        for virtual in (function.virtual_at(instruction, index) for index in indices if index is not None)
        if virtual and virtual.type
        for definition, position in virtual.definitions[:1]
        if definition is not instruction
    ]
    fixes = Repairs(function, instruction, _check_types).fixes(indices[0])
    report.add(unmet.rule, place, unmet.message, related=related, fixes=fixes)
