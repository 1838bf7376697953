"""M68k's branches. llc knows the conditional ones only in their short form."""

from mirls_backend.facets.branches import ChainedBranches, Exit, Join
from mirls_backend.model import Function, Instruction


class M68kBranches(ChainedBranches):
    jumps = "BRA(8|16)"
    conditionals = "B(eq|ne|[lg][te]|c[sc]|ls|hi|mi|pl|v[sc])8"

    def join(self, function: Function, branch: Instruction, later: list[Instruction], found: Exit) -> Join:
        return super().join(function, branch, later, found) if branch.opcode is later[0].opcode else "give up"
