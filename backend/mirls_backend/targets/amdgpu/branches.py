"""AMDGPU's branches. llc reads them from the first one down, past the updates of the execution mask."""

from itertools import dropwhile

from mirls_backend.facets.branches import Exit, Opposite, PairedBranches
from mirls_backend.model import Function, Instruction

_OPPOSITES = {"0": "1", "1": "0", "Z": "NZ", "NZ": "Z"}


class AmdgpuBranches(PairedBranches):
    jumps = "S_BRANCH"
    conditionals = "S_CBRANCH_(SCC[01]|(VCC|EXEC)N?Z)"
    plain_jump = "S_BRANCH"

    def read(self, function: Function, ending: list[Instruction]) -> Exit | None:
        branches = list(dropwhile(lambda instruction: instruction.opcode.name.endswith("_term"), ending))
        return super().read(
            function, branches[: 1 if branches and self.kind(function, branches[0]) == "jump" else 2]
        )

    def opposite(self, function: Function, branch: Instruction) -> Opposite | str:
        if self.kind(function, branch) != "conditional":
            return super().opposite(function, branch)
        name = branch.opcode.name
        subject = name.rstrip("01NZ")
        return Opposite(opcode=subject + _OPPOSITES[name.removeprefix(subject)])
