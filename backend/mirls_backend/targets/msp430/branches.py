"""MSP430's branches."""

from mirls_backend.facets.branches import ChainedBranches
from mirls_backend.tables import Opcode


class Msp430Branches(ChainedBranches):
    jumps = "JMP|Bi"
    conditionals = "JCC"
    is_destination_first = True

    def condition_index(self, opcode: Opcode) -> int | None:
        return 1 if self.classify(opcode) == "conditional" else None
