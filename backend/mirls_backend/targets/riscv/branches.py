"""RISC-V's branches, which llc tells apart by their flags."""

import re

from mirls_backend.facets.branches import Kind, Opposite, PairedBranches
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import Opcode

_OPPOSITES = {"BEQ": "BNE", "BNE": "BEQ", "BLT": "BGE", "BGE": "BLT", "BBC": "BBS", "BBS": "BBC"}


class RiscvBranches(PairedBranches):
    allows_second_jump = False
    plain_jump = "PseudoBR"

    def classify(self, opcode: Opcode) -> Kind | None:
        if not opcode.is_branch or opcode.is_indirect_branch or opcode.is_pre_isel:
            return None
        if opcode.is_barrier:
            return "jump"
        return "conditional" if len(opcode.operands) == 3 else None

    def reach(self, opcode: Opcode) -> int | None:
        return 1 << 8 if opcode.size == 2 else 1 << 10 if opcode.name.startswith("NDS_") else 1 << 12

    def opposite(self, function: Function, branch: Instruction) -> Opposite | str:
        name = re.sub("|".join(_OPPOSITES), lambda test: _OPPOSITES[test[0]], branch.opcode.name, count=1)
        if name == branch.opcode.name or self.tables.opcode(name) is None:
            return super().opposite(function, branch)
        return Opposite(opcode=name)
