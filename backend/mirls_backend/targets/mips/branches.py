"""Mips's branches. One with a filled delay slot heads a bundle, and reads the same."""

import re

from mirls_backend.facets.branches import Kind, PairedBranches
from mirls_backend.tables import Opcode

_STANDARD = """(?x) [BJ](_MM)? | BC(_MMR6)? | B(EQ|NE)(64|_MM)? | B[GL][TE]Z(64)? | BC1[TF] | BBIT[01](32)?
    | B(EQ|NE)ZC_MM | B((EQ|NE)Z? | (LT|GE)[UZ]? | GTZ | LEZ)C(64|_MMR6)?"""
_MIPS16 = r"BimmX?16|B(eq|ne)zRxImmX?16|Bt(eq|ne)z(X?16|T8(Cmpi?|Slti?u?)X16)"


class MipsBranches(PairedBranches):
    allows_second_jump = False

    def classify(self, opcode: Opcode) -> Kind | None:
        if not re.fullmatch(_MIPS16 if "mips16" in self.tables.features else _STANDARD, opcode.name):
            return None
        is_jump = opcode.is_branch and opcode.is_barrier and not opcode.is_indirect_branch
        return "jump" if is_jump else "conditional"
