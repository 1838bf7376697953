"""The overlaps whose encodings RISC-V reserves."""

from mirls_backend.facets.overlaps import Overlaps, Pairs, all_differ
from mirls_backend.model import Instruction
from mirls_backend.tables import Opcode

_SPARES_THE_MASK = 1 << 7


class RiscvOverlaps(Overlaps):
    def forbidden(self, instruction: Instruction) -> Pairs:
        opcode = instruction.opcode
        if opcode.name.endswith("CM_MVSA01"):
            return all_differ(0, 1)
        if opcode.name in ("TH_LDD", "TH_LWD", "TH_LWUD"):
            return all_differ(0, 1, 2)
        last = opcode.operands[-1].register_class if opcode.num_defs and not opcode.is_pseudo else None
        if last and last.name == "vmv0" and opcode.ts_flags & _SPARES_THE_MASK:
            return all_differ(0, len(opcode.operands) - 1)
        return ()

    def is_encoded(self, opcode: Opcode) -> bool:
        return not opcode.is_pseudo or opcode.name.startswith("PseudoV")
