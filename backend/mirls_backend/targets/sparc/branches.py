"""Sparc's branches."""

from mirls_backend.facets.branches import PairedBranches
from mirls_backend.tables import Opcode


class SparcBranches(PairedBranches):
    jumps = "BA"
    conditionals = "BCOND|BP([IX]CC|R)A?(NT)?|FBCONDA?(_V9)?"
    is_destination_first = True

    def condition_index(self, opcode: Opcode) -> int | None:
        return 1 if self.classify(opcode) == "conditional" else None
