"""Operands that must differ, and do not."""

from collections.abc import Iterator

from mirls_backend.analyses.inline_asm import groups
from mirls_backend.checks.kinds import Phase, operation_check
from mirls_backend.checks.operands.wording import place
from mirls_backend.facets.overlaps import Overlaps
from mirls_backend.model import Instruction, RegisterOperand, Target
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.rule import Rule

OPERAND_OVERLAP = Rule(
    "operand-overlap",
    "warning",
    "Two operands share a register, though the instruction needs them apart.",
    """
    An `early-clobber` result is written before the inputs are read, so it may overlap only an input that is
    tied to it. An architecture may also forbid a pair, such as the two results of a paired load, or a base
    that is written back and the register that is transferred. llc checks neither. The instruction then
    computes something else or traps, and an assembler may refuse it.
    """,
    """
    liveins: $x0, $x1
    early-clobber $w1 = STXRX $x1, $x0
    """,
    flags="-mtriple=aarch64",
)


@operation_check(lambda opcode, _: not opcode.is_pre_isel and not opcode.is_meta, Phase.TIES)
def check_overlaps(target: Target, instruction: Instruction, report: Report) -> None:
    operation = instruction.operation
    if not (operation.physicals[1:] or _has_early_virtual(instruction)) or not _repeats(instruction):
        return
    facet = Overlaps.of(target)
    for result, other in _early_pairs(facet, instruction):
        if _overlap(instruction, result, other):
            written, operand = instruction.operands[result], instruction.operands[other]
            role = "result" if isinstance(operand, RegisterOperand) and operand.is_def else "input"
            message = f"the early-clobber result `{written.text}` overlaps the {role} `{operand.text}`"
            related = [Related((instruction, other), f"this {role} needs a register of its own")]
            report.add(OPERAND_OVERLAP, (instruction, result), message, related=related)
            return
    for pair in facet.forbidden(instruction) if operation.physicals else ():
        if _overlap(instruction, *pair):
            first, second = sorted(pair)
            message = f"`{instruction.operands[second].text}` overlaps `{instruction.operands[first].text}`"
            message += (
                f", which the architecture does not allow for {place(target, instruction.opcode, second)}"
            )
            related = [Related((instruction, first), "it must differ from this")]
            report.add(OPERAND_OVERLAP, (instruction, second), message, related=related)
            return


def _has_early_virtual(instruction: Instruction) -> bool:
    return any(operand.is_def and _is_early(instruction, i) for i, operand in instruction.operation.virtuals)


def _repeats(instruction: Instruction) -> bool:
    """Whether any two operands may overlap, which takes little to rule out."""
    units = 0
    for _, operand in instruction.operation.physicals:
        own = operand.physical.units if operand.physical else 0
        if own & units:
            return True
        units |= own
    virtuals = instruction.operation.virtuals
    return len({operand.text for _, operand in virtuals}) < len(virtuals)


def _is_early(instruction: Instruction, index: int) -> bool:
    operand, described = instruction.register(index), instruction.opcode.operands
    is_flagged = operand is not None and operand.is_def and "early-clobber" in operand.flags
    return is_flagged or (index < len(described) and described[index].is_early_clobber)


def _early_pairs(facet: Overlaps, instruction: Instruction) -> Iterator[tuple[int, int]]:
    """Each early-clobber result with what it may not overlap. Implicit operands only keep registers alive."""
    opcode, ties = instruction.opcode, instruction.operation.ties
    if instruction.is_inline_asm:
        named = [i for group in groups(instruction) if group.kind != "clobber" for i in group.operands]
        results = [i for i in named if _is_early(instruction, i)]
    else:
        named = [*range(instruction.operation.explicit_count)]
        results = [i for i in range(opcode.num_defs) if _is_early(instruction, i)]
    for result in results:
        for index in named:
            operand = instruction.register(index)
            if operand is None or index == result or index in ties or facet.is_harmless(instruction, index):
                continue
            if operand.is_def or not operand.is_undef or (operand.physical and facet.is_encoded(opcode)):
                yield result, index


def _overlap(instruction: Instruction, first: int, second: int) -> bool:
    one, other = instruction.register(first), instruction.register(second)
    if one is None or other is None:
        return False
    if one.physical and other.physical:
        return bool(one.physical.units & other.physical.units) and not one.physical.is_constant
    return one.virtual is not None and one.virtual == other.virtual and one.lanes & other.lanes != 0
