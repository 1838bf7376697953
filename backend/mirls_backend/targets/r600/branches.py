"""R600's branches. To llc, a block that ends in a structured terminator such as `ENDIF` falls through."""

from itertools import takewhile

from mirls_backend.facets.branches import Exit, PairedBranches
from mirls_backend.model import Function, Instruction


class R600Branches(PairedBranches):
    jumps = "JUMP"
    conditionals = "JUMP_COND"
    is_destination_first = True

    def read(self, function: Function, ending: list[Instruction]) -> Exit | None:
        if ending and ending[-1].opcode.name.startswith("BRANCH"):
            return None
        branches = list(takewhile(lambda branch: self.kind(function, branch), reversed(ending)))[::-1]
        while len(branches) > 1 and self.kind(function, branches[-2]) == "jump":
            branches.pop()
        return super().read(function, branches[-2:])
