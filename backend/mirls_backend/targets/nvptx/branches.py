"""NVPTX's branches."""

from mirls_backend.tables import Opcode
from mirls_backend.targets.common.branches import PairedBranches


class NvptxBranches(PairedBranches):
    jumps = "GOTO"
    conditionals = "CBranch"

    def destination_index(self, opcode: Opcode) -> int:
        # From LLVM 23 on, a flag that inverts the condition follows it.
        return 1 if opcode.name == "CBranch" else 0
