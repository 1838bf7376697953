"""An AMDGPU opcode's encoding, which decides what its operands may be."""

from mirls_backend.facets.descriptions import Descriptions
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu import isa

_ENCODINGS = {
    isa.SPILL: "a spill pseudo, which frame lowering replaces",
    isa.SDWA: "SDWA: vector arithmetic on bytes and words",
    isa.DPP: "DPP: vector arithmetic whose first source comes from another lane",
    isa.VOP3P: "VOP3P: packed or matrix arithmetic",
    isa.VOP3: "VOP3: vector arithmetic in the long form",
    isa.VOP1: "VOP1: vector arithmetic with one source",
    isa.VOP2: "VOP2: vector arithmetic with two sources",
    isa.VOPC: "VOPC: a vector compare",
    isa.SOP1: "SOP1: scalar arithmetic with one source",
    isa.SOP2: "SOP2: scalar arithmetic with two sources",
    isa.SOPC: "SOPC: a scalar compare",
    isa.SOPK: "SOPK: scalar, with a 16-bit constant",
    isa.SOPP: "SOPP: program control",
    isa.SMEM: "SMEM: scalar memory",
    isa.MUBUF: "MUBUF: untyped buffer memory",
    isa.MTBUF: "MTBUF: typed buffer memory",
    isa.IMAGE: "image memory",
    isa.GLOBAL: "FLAT: global memory",
    isa.SCRATCH: "FLAT: scratch memory",
    isa.FLAT: "FLAT: any address space",
    isa.DS: "DS: the local or global data share",
    isa.VINTRP: "VINTRP: parameter interpolation",
    isa.EXPORT: "EXP: an export",
}


class AmdgpuDescriptions(Descriptions):
    def facts(self, opcode: Opcode) -> list[tuple[str, str]]:
        return [("Encoding", words) for flags, words in _ENCODINGS.items() if opcode.ts_flags & flags][:1]
