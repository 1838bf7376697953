"""The values that the condition code may have where it is tested, over every path that leads there."""

from operator import or_

from mirls_backend.analyses.dataflow import forward_order, solve
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.terminators import named_blocks
from mirls_backend.targets.systemz.condition_codes import (
    ANY_VALUE,
    condition_of,
    mask_words,
    values_set_by,
    writes_cc,
)


def obstacle_to_inverting(function: Function, reader: Instruction, valid: int) -> str | None:
    """A value outside the valid mask fails both a condition and its opposite."""
    lacking = _values_at_readers(function)[reader] & ~valid
    if not lacking:
        return None
    return f"{mask_words(lacking, None)} may arrive here, which the valid mask {valid} leaves out"


@analysis
def _values_at_readers(function: Function) -> dict[Instruction, int]:
    found: dict[Instruction, int] = {}
    at_start = {
        block: ANY_VALUE if _is_entered_from_outside(function, block) else 0 for block in function.blocks
    }
    edges = {block: _destinations(function, block) for block in function.blocks}

    def transfer(block: Block, values: int) -> int:
        at_branches = 0
        for instruction in block.instructions:
            if condition_of(instruction.opcode):
                found[instruction] = values
            if instruction.opcode.is_branch:
                at_branches |= values
            if (
                instruction in function.broken.instructions
                or instruction.opcode.is_call
                or writes_cc(instruction)
            ):
                values = values_set_by(instruction.opcode) or ANY_VALUE
        return at_branches | values

    solve(forward_order(function), edges, at_start, transfer, or_)
    return found


def _destinations(function: Function, block: Block) -> list[Block]:
    """The list may leave out where a branch goes."""
    branches = (instruction for instruction in block.instructions if instruction.opcode.is_branch)
    return [*function.successors[block], *(to for each in branches for _, to in named_blocks(function, each))]


def _is_entered_from_outside(function: Function, block: Block) -> bool:
    return function.positions[block] == 0 or block.is_landing_pad or not function.predecessors[block]
