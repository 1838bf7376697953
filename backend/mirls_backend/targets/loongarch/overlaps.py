"""LoongArch's atomic operations, whose result may be neither their value nor their address."""

from mirls_backend.facets.overlaps import Overlaps, Pairs, differs_from
from mirls_backend.model import Instruction


class LoongArchOverlaps(Overlaps):
    def forbidden(self, instruction: Instruction) -> Pairs:
        count = len(instruction.opcode.operands)
        return differs_from(0, (count - 2, count - 1)) if instruction.opcode.name.startswith("AM") else ()
