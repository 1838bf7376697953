"""SystemZ's branches. llc's analysis gives up on fused compares and count branches."""

import re

from mirls_backend.diagnostics import line_of
from mirls_backend.model import Instruction
from mirls_backend.tables import Opcode
from mirls_backend.targets.common.branches import ChainedBranches, Exit, Join, Kind, Opposite

_ANY_CC = 15
_COMPARISON_CC = 14
_CC_VALUES_SHIFT = 10
"""Where TSFlags has the CC values that an opcode can set."""


def _is_fused(opcode: Opcode) -> bool:
    return re.fullmatch("CL?G?[IR]J", opcode.name) is not None


class SystemZBranches(ChainedBranches):
    jumps = "JG?"
    conditionals = "BRCL?"
    plain_jump = "J"

    def kind(self, instruction: Instruction) -> Kind | None:
        kind = super().kind(instruction)
        if kind is None or self.destination(instruction) is None:
            return None
        return "jump" if kind == "conditional" and instruction.immediate(1) == _ANY_CC else kind

    def join(self, branch: Instruction, later: list[Instruction], found: Exit) -> Join:
        if not self.shares_destination(branch, found):
            return "give up"
        return "read on" if all(branch.immediate(i) == later[0].immediate(i) for i in (0, 1)) else "stop"

    def condition_index(self, opcode: Opcode) -> int | None:
        return 1 if self.classify(opcode) == "conditional" else 2 if _is_fused(opcode) else None

    def opposite(self, branch: Instruction) -> Opposite | str:
        mask, is_fused = self.condition(branch), _is_fused(branch.opcode)
        valid = _COMPARISON_CC if is_fused else branch.immediate(0)
        if mask is None or valid is None:
            return super().opposite(branch)
        if mask & ~valid or valid & ~_ANY_CC:
            return f"the mask {mask} is not within the valid mask {valid}"
        if mask in (0, valid):
            return f"the branch is {'always' if mask else 'never'} taken"
        producer = None if is_fused else _producer(branch)
        if producer and producer.opcode.ts_flags >> _CC_VALUES_SHIFT & _ANY_CC & ~valid:
            where = f"`{producer.opcode.name}` on {line_of(producer.span)}"
            return f"{where} can set a CC value that the valid mask {valid} leaves out"
        return Opposite(condition=mask ^ valid)


def _producer(branch: Instruction) -> Instruction | None:
    """What last set CC before the branch, looking up through blocks that have one way in."""
    block, end, seen = branch.block, branch.index, set()
    while block not in seen:
        seen.add(block)
        for instruction in reversed(block.instructions[:end]):
            if any(operand.is_def and operand.text == "$cc" for _, operand in instruction.form.physicals):
                return instruction
        if len(block.predecessors) == 1:
            block = block.predecessors[0]
            end = len(block.instructions)
    return None
