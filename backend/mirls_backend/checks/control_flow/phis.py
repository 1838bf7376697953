"""Where PHIs stand, how their operands pair up, and which blocks they name."""

from mirls_backend.analyses.dominators import reachable
from mirls_backend.checks.kinds import Phase, function_check, instruction_check, named, operation_check
from mirls_backend.model import Block, BlockOperand, Function, Instruction, RegisterOperand, Target, analysis
from mirls_backend.model.damage import broken_instruction
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import at_opcode, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.model.terminators import named_blocks

PHI_STRUCTURE = Rule(
    "phi-structure",
    "error",
    "A PHI is misplaced, or its operands are not pairs of a register and a block.",
    """
    PHIs come before every other instruction of their block, debug instructions included. Each defines a
    virtual register, and then has a register and a block for each way into the block.
    """,
    """
    bb.0:
    bb.1:
      %0:gr64bit = PHI 0, %bb.0
    """,
)
PHI_PREDECESSORS = Rule(
    "phi-predecessors",
    "error",
    "The blocks that a PHI names are not the predecessors of its block.",
    """
    A PHI has a value for each block that has this one among its successors, and for no other. Where the value
    does not matter, an `undef` register will do.
    """,
    """
    bb.0:
      %0:gr64bit = LGHI 0
    bb.1:
      %1:gr64bit = PHI %0, %bb.0
      J %bb.1
    """,
)

_PHIS = named("PHI", "G_PHI")


def phis_of(function: Function, block: Block) -> list[Instruction]:
    """The sound PHIs at its start."""
    phis = []
    for instruction in block.instructions:
        if instruction not in function.broken.instructions:
            if not instruction.is_phi:
                break
            phis.append(instruction)
    return phis


def phis_expect(function: Function, block: Block, predecessor: Block) -> bool:
    """Whether a PHI of `block` is wrong without that edge."""
    return any(_names(function, phi, predecessor) for phi in phis_of(function, block))


def phis_reject(function: Function, block: Block, predecessor: Block) -> bool:
    """Whether a PHI of `block` is wrong with that edge."""
    is_reached = not reachable(function).isdisjoint((block, predecessor))
    return is_reached and not all(_names(function, phi, predecessor) for phi in phis_of(function, block))


def _names(function: Function, phi: Instruction, predecessor: Block) -> bool:
    return any(source is predecessor for _, source in named_blocks(function, phi))


@operation_check(_PHIS, Phase.STRUCTURE)
def check_pairs(target: Target, phi: Instruction, report: Report) -> None:
    if problem := _first_problem(phi):
        help = f"the form is `%result = {phi.opcode.name} %value, %bb.N, %value, %bb.N, ...`"
        report.add(PHI_STRUCTURE, (phi, problem[0]), problem[1], help=help)
        report.distrust(broken_instruction(phi))


def _first_problem(phi: Instruction) -> tuple[int, str] | None:
    operands = phi.operands
    for index, operand in enumerate(operands):
        if isinstance(operand, RegisterOperand) and (flag := _foreign_flag(operand)):
            return index, f"a PHI's operand cannot be `{flag}`"
    result = phi.register(0)
    if result is None or not result.is_def or result.virtual is None:
        return 0, "a PHI must define a virtual register"
    for index in range(1, len(operands), 2):
        value = operands[index]
        if isinstance(value, BlockOperand):
            return index, f"`{value}` has no value before it"
        if not isinstance(value, RegisterOperand):
            return index, f"a PHI's values are registers, but `{value}` is {value.noun}"
        if index + 1 == len(operands) or isinstance(operands[index + 1], RegisterOperand):
            return index, f"`{value.text}` has no block after it"
        if not isinstance(operands[index + 1], BlockOperand):
            return (
                index + 1,
                f"expected the block that `{value.text}` comes from, not `{operands[index + 1]}`",
            )
    return None


def _foreign_flag(operand: RegisterOperand) -> str | None:
    if operand.is_implicit:
        return "implicit"
    if operand.tied_def is not None:
        return "tied-def"
    return next((flag for flag in ("internal", "early-clobber", "debug-use") if flag in operand.flags), None)


@instruction_check(_PHIS)
def check_position(function: Function, phi: Instruction, report: Report) -> None:
    previous = phi.block.instructions[phi.index - 1] if phi.index else None
    if previous and not (previous.is_phi or previous in function.broken.instructions):
        where = f"`{previous.opcode.name}` on {line_of(previous)}"
        message = f"PHIs come first in their block, but this one follows {where}"
        report.add(PHI_STRUCTURE, at_opcode(phi), message, related=[Related(previous, "not a PHI")])


@function_check(Phase.JOINS, lambda has: has.phis)
def check_predecessors(function: Function, report: Report) -> None:
    for block in function.blocks:
        sources = _sources(block)
        if not sources or block in function.broken.labels:
            continue
        numbers = {predecessor.number for predecessor in function.predecessors[block]}
        if block in function.broken.blocks or sources.count(numbers) < len(sources):
            for phi in phis_of(function, block):
                if _numbers_in(phi) != numbers:
                    _report_mismatch(function, phi, report)


@analysis
def _sources(block: Block) -> list[set[int]]:
    return [_numbers_in(instruction) for instruction in block.instructions if instruction.opcode.is_phi]


def _numbers_in(phi: Instruction) -> set[int]:
    return {operand.number for operand in phi.operands if type(operand) is BlockOperand}


def _report_mismatch(function: Function, phi: Instruction, report: Report) -> None:
    block, sources = phi.block, named_blocks(function, phi)
    mentioned = {source for _, source in sources}
    foreign = [
        (index, source)
        for index, source in sources
        if source not in function.predecessors[block] and source not in function.broken.successors
    ]
    missing = [
        other
        for other in function.predecessors[block]
        if not (other in mentioned or other in function.broken.successors)
    ]
    related = [Related(other, f"leads to `{block}`") for other in missing]
    if foreign:
        index, source = foreign[0]
        message = f"`{source}` is not a predecessor of `{block}`"
        if missing:
            message += f"; `{missing[0]}` is, and has no value here"
        related.append(Related(source, f"does not lead to `{block}`"))
        report.add(PHI_PREDECESSORS, (phi, index), message, related=related)
    elif missing and block in reachable(function):
        message = "this PHI has no value for " + " or ".join(f"`{other}`" for other in missing)
        message += f", which {'leads' if len(missing) == 1 else 'lead'} here"
        report.add(PHI_PREDECESSORS, at_opcode(phi), message, related=related)
    else:
        return
    # Its pairs no longer say where each value must be live.
    report.distrust(broken_instruction(phi))
