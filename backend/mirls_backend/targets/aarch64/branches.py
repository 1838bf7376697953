"""AArch64's branches."""

import re

from mirls_backend.facets.branches import Exit, Opposite, PairedBranches
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import Opcode

_COMPARE_PSEUDOS = "CB[WX]Pr[ir]|CB[BH]AssertExt"
_ALWAYS = 14


class AArch64Branches(PairedBranches):
    jumps = "B"
    conditionals = f"Bcc|[CT]BN?Z[WX]|{_COMPARE_PSEUDOS}"
    plain_jump = "B"
    fillers = ("SPACE",)

    def read(self, function: Function, ending: list[Instruction]) -> Exit | None:
        is_guarded = ending and ending[-1].opcode.name.startswith("SpeculationBarrier")
        return super().read(function, ending[:-1] if is_guarded else ending)

    def destination_index(self, opcode: Opcode) -> int:
        return 3 if opcode.name.endswith("AssertExt") else super().destination_index(opcode)

    def condition_index(self, opcode: Opcode) -> int | None:
        return 0 if re.fullmatch(f"BC?cc|{_COMPARE_PSEUDOS}", opcode.name) else None

    def reach(self, opcode: Opcode) -> int | None:
        if re.fullmatch("BC?cc|CBN?Z[WX]", opcode.name):
            return 1 << 20
        return 1 << 15 if opcode.name.startswith("TB") else 1 << 10

    def opposite(self, function: Function, branch: Instruction) -> Opposite | str:
        if test := re.fullmatch("([CT]B)(N?)(Z[WX])", branch.opcode.name):
            return Opposite(opcode=test[1] + ("" if test[2] else "N") + test[3])
        condition = self.condition(branch)
        if condition is None:
            return super().opposite(function, branch)
        if not 0 <= condition < _ALWAYS:
            return f"the condition {condition} has no opposite"
        if branch.opcode.name.endswith("Pri") and branch.immediate(2) not in range(1, 63):
            return "the opposite comparison may not be able to encode this constant"
        return Opposite(condition=condition ^ 1)
