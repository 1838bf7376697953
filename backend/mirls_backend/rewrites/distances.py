"""How far apart two blocks may end up in the object file."""

from itertools import accumulate

from mirls_backend.analyses.stages import Milestone, is_sure_to_come
from mirls_backend.facets.branches import Branches
from mirls_backend.model import Block, Function, Instruction, analysis

_BOUNDLESS = 1 << 40
_PSEUDO_SIZE = 32
_JUMP_SIZE = 8
"""A rewrite may add one to each block."""
_SIZED_BY_OPERANDS = ("INLINEASM", "STACKMAP", "PATCHPOINT", "STATEPOINT", "PATCHABLE_")


def may_be_out_of_reach(function: Function, source: Block, destination: Block, reach: int) -> bool:
    """For a branch at the end of `source`, unless a pass will yet lengthen what does not reach."""
    if is_sure_to_come(function, Milestone.RELAXATION):
        return False
    starts = _latest_starts(function)
    return (
        abs(starts[function.positions[source] + 1] - starts[function.positions[destination]]) + _PSEUDO_SIZE
        >= reach
    )


@analysis
def _latest_starts(function: Function) -> list[int]:
    """By block index, as if every size that is in doubt were large."""
    return [0, *accumulate(_largest_size(function, block) for block in function.blocks)]


def _largest_size(function: Function, block: Block) -> int:
    padding = following.attributes.get("align", "0") if (following := function.block_after(block)) else "0"
    return (
        sum(_size(function, each) for each in block.instructions)
        + _JUMP_SIZE
        + (int(padding) if padding.isdecimal() else 0)
    )


def _size(function: Function, instruction: Instruction) -> int:
    opcode = instruction.opcode
    fillers = Branches.of(function.target).fillers
    if (
        instruction in function.broken.instructions
        or opcode.name.startswith(_SIZED_BY_OPERANDS)
        or opcode.name in fillers
    ):
        return _BOUNDLESS
    return 0 if opcode.is_meta else max(opcode.size, _PSEUDO_SIZE * opcode.is_pseudo)
