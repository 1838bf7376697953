"""SystemZ's branches. llc's analysis gives up on fused compares and count branches."""

from mirls_backend.facets.branches import ChainedBranches, Exit, Join, Kind, Opposite
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.condition_codes import (
    ANY_VALUE,
    INTEGER_COMPARISON,
    condition_of,
    is_fused_compare,
)


class SystemZBranches(ChainedBranches):
    jumps = "JG?"
    conditionals = "BRCL?"
    plain_jump = "J"

    def kind(self, function: Function, instruction: Instruction) -> Kind | None:
        kind = super().kind(function, instruction)
        if kind is None or self.destination(function, instruction) is None:
            return None
        return "jump" if kind == "conditional" and instruction.immediate(1) == ANY_VALUE else kind

    def join(self, function: Function, branch: Instruction, later: list[Instruction], found: Exit) -> Join:
        if not self.shares_destination(function, branch, found):
            return "give up"
        return "read on" if all(branch.immediate(i) == later[0].immediate(i) for i in (0, 1)) else "stop"

    def condition_index(self, opcode: Opcode) -> int | None:
        condition = condition_of(opcode)
        return condition.mask if condition else None

    def jump_like(self, opcode: Opcode) -> str | None:
        return "JG" if opcode.name == "BRCL" else self.plain_jump

    def opposite(self, function: Function, branch: Instruction) -> Opposite | str:
        mask, is_fused = self.condition(branch), is_fused_compare(branch.opcode)
        valid = INTEGER_COMPARISON if is_fused else branch.immediate(0)
        if mask is None or valid is None or branch.opcode.name.endswith("Asm"):
            return super().opposite(function, branch)
        if mask & ~valid or valid & ~ANY_VALUE:
            return f"the mask {mask} is not within the valid mask {valid}"
        if mask in (0, valid):
            return f"the branch is {'always' if mask else 'never'} taken"
        from mirls_backend.targets.systemz.possible_codes import obstacle_to_inverting

        obstacle = None if is_fused else obstacle_to_inverting(function, branch, valid)
        return obstacle or Opposite(condition=mask ^ valid)
