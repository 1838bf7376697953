"""NVPTX's branches."""

from mirls_backend.facets.branches import PairedBranches
from mirls_backend.tables import Opcode


class NvptxBranches(PairedBranches):
    jumps = "GOTO"
    conditionals = "CBranch"

    def destination_index(self, opcode: Opcode) -> int:
        # From LLVM 23 on, a flag that inverts the condition follows it.
        return 1 if opcode.name == "CBranch" else 0
