"""Xtensa's branches. llc reads any conditional ones as one, if they lead to the same block."""

from mirls_backend.facets.branches import ChainedBranches, Exit, Join
from mirls_backend.model import Function, Instruction


class XtensaBranches(ChainedBranches):
    jumps = "J"
    conditionals = "B(EQ|NE|LT|GE)[IZ]?|B(LT|GE)UI?|B[TF]"

    def join(self, function: Function, branch: Instruction, later: list[Instruction], found: Exit) -> Join:
        return "read on" if self.shares_destination(function, branch, found) else "give up"
