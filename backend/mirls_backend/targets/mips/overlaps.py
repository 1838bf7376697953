"""The overlaps that MIPS leaves unpredictable, or that encode another instruction."""

from mirls_backend.facets.overlaps import Overlaps, Pairs, all_differ
from mirls_backend.model import Instruction

_COMPACT_BRANCHES = ("BEQC", "BNEC", "BGEC", "BLTC", "BGEUC", "BLTUC")


class MipsOverlaps(Overlaps):
    def forbidden(self, instruction: Instruction) -> Pairs:
        opcode = instruction.opcode
        if opcode.name.startswith(_COMPACT_BRANCHES) or (opcode.name.startswith("JALR") and opcode.num_defs):
            return all_differ(0, 1)
        return all_differ(0, 2) if opcode.name == "LWP_MM" else ()
