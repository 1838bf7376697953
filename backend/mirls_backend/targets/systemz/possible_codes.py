"""The values that the condition code may have where it is tested, over every path that leads there."""

from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.terminators import named_blocks
from mirls_backend.targets.systemz.condition_codes import (
    ANY_VALUE,
    condition_of,
    mask_words,
    values_set_by,
    writes_cc,
)


def obstacle_to_inverting(reader: Instruction, valid: int) -> str | None:
    """A value outside the valid mask fails both a condition and its opposite."""
    lacking = _values_at_readers(reader.function)[reader] & ~valid
    if not lacking:
        return None
    return f"{mask_words(lacking, None)} may arrive here, which the valid mask {valid} leaves out"


@analysis
def _values_at_readers(function: Function) -> dict[Instruction, int]:
    found: dict[Instruction, int] = {}
    at_start = {block: ANY_VALUE if _is_entered_from_outside(block) else 0 for block in function.blocks}
    pending = dict.fromkeys(reversed(function.blocks))
    while pending:
        block, _ = pending.popitem()
        values, leaving, successors = at_start[block], 0, [*block.successors]
        for instruction in block.instructions:
            if condition_of(instruction.opcode):
                found[instruction] = values
            if instruction.opcode.is_branch:
                leaving |= values
                successors += [to for _, to in named_blocks(instruction)]
            if instruction.is_broken or instruction.opcode.is_call or writes_cc(instruction):
                values = values_set_by(instruction.opcode) or ANY_VALUE
        for successor in successors:
            if (leaving | values) & ~at_start[successor]:
                at_start[successor] |= leaving | values
                pending[successor] = None
    return found


def _is_entered_from_outside(block: Block) -> bool:
    return block.index == 0 or block.is_landing_pad or not block.predecessors
