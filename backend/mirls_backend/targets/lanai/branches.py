"""Lanai's branches."""

from mirls_backend.facets.branches import ChainedBranches, Exit, Join
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import Opcode


class LanaiBranches(ChainedBranches):
    jumps = "BT"
    conditionals = "BRCC"
    is_destination_first = True

    def join(self, function: Function, branch: Instruction, later: list[Instruction], found: Exit) -> Join:
        return "give up"

    def condition_index(self, opcode: Opcode) -> int | None:
        return 1 if self.classify(opcode) == "conditional" else None
