"""PowerPC's branches."""

from mirls_backend.facets.branches import Kind, PairedBranches
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import Opcode


class PowerPcBranches(PairedBranches):
    jumps = "B"
    conditionals = "BC[Cn]?|BDN?Z8?"

    def kind(self, function: Function, instruction: Instruction) -> Kind | None:
        return super().kind(function, instruction) if self.destination(function, instruction) else None

    def condition_index(self, opcode: Opcode) -> int | None:
        return 0 if opcode.name == "BCC" else None
