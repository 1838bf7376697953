"""The overlaps on which an x86 traps, beside those that `early-clobber` rules out."""

from mirls_backend.facets.overlaps import Overlaps, Pairs, all_differ
from mirls_backend.model import Instruction


class X86Overlaps(Overlaps):
    def forbidden(self, instruction: Instruction) -> Pairs:
        name, count = instruction.opcode.name, len(instruction.opcode.operands)
        if name.removeprefix("P").startswith(("TDP", "TCMM", "TMMULTF32")):
            return all_differ(*range(count - 3, count))
        return all_differ(0, 1) if name in ("POP2", "POP2P") else ()
