"""What AMDGPU's opcodes and operands are."""

import re
from collections.abc import Iterable
from itertools import filterfalse

from mirls_backend.facets.descriptions import Descriptions, OperandWords, Usage
from mirls_backend.model import Target
from mirls_backend.source.wording import series
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu import isa
from mirls_backend.targets.amdgpu.assembly.pseudos import same_as
from mirls_backend.targets.amdgpu.encodings import FAMILIES, real_opcode, real_opcodes
from mirls_backend.targets.amdgpu.expansions import expansion
from mirls_backend.targets.amdgpu.forms import form, is_common, is_for_the_assembler
from mirls_backend.targets.amdgpu.purposes import purpose
from mirls_backend.targets.amdgpu.stems import stem
from mirls_backend.targets.amdgpu.summaries import summary

_ENCODINGS = {
    isa.SPILL: "a spill pseudo, which frame lowering replaces",
    isa.SDWA: "SDWA: vector arithmetic on bytes and words",
    isa.DPP: "DPP: vector arithmetic whose first source comes from another lane",
    isa.VINTERP: "VINTERP: interpolation from registers",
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
    isa.LDS_DIRECT: "LDSDIR: a direct read of LDS",
    isa.EXPORT: "EXP: an export",
}


class AmdgpuDescriptions(Descriptions):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._isa = isa.Isa.of(target)
        self._has_gpu = target.is_cpu_known and self._isa.generation > 0

    def summary(self, opcode: Opcode) -> str:
        return summary(opcode, self._isa.names(opcode))

    def operands(self, opcode: Opcode) -> tuple[OperandWords, ...]:
        names = zip(self._isa.names(opcode), super().operands(opcode), strict=True)
        return tuple(OperandWords(name, purpose(opcode, name)) if name else words for name, words in names)

    def expansion(self, opcode: Opcode) -> str:
        if not opcode.is_pseudo:
            return ""
        if (other := same_as(opcode.name)) != opcode.name:
            return f"`{other}`"
        if words := expansion(opcode):
            return words
        real = real_opcode(self._isa, opcode) if self._has_gpu else None
        return f"`{real.name}`, its encoding on {self._isa.gpu}" if real else ""

    def facts(self, opcode: Opcode) -> list[tuple[str, str]]:
        facts = [("Encoding", words) for flags, words in _ENCODINGS.items() if opcode.ts_flags & flags][:1]
        if self._is_only_for_other_gpus(opcode):
            owners = dict.fromkeys(FAMILIES[family] for family in real_opcodes(self._isa, opcode))
            facts.append(("Encoded on", f"{series(owners)}; not on {self._isa.gpu}"))
        return facts

    def form(self, opcode: Opcode) -> str:
        return form(opcode)

    def mnemonics(self, opcode: Opcode) -> tuple[str, ...]:
        if not opcode.is_pseudo:
            return (opcode.mnemonic,) if opcode.mnemonic else ()
        real = real_opcode(self._isa, opcode) if self._has_gpu else None
        if real:
            return (real.mnemonic,)
        return (stem(opcode).lower(),) if opcode.name.startswith(("S_", "V_")) else ()

    def found_by_mnemonic(self) -> Iterable[str]:
        """Three names in four are of one generation's encoding, and those spell their mnemonics."""
        return filterfalse(re.compile(r"_(si|ci|vi|gfx(?!9$)\w+)$").search, self.tables.opcode_names)

    def usage(self, opcode: Opcode) -> Usage:
        if is_for_the_assembler(self._isa, opcode) or (self._has_gpu and self._is_unusable(opcode)):
            return Usage.ASSEMBLED
        return Usage.COMMON if is_common(opcode) else Usage.COMPILED

    def _is_unusable(self, opcode: Opcode) -> bool:
        """Whether compilers have no use for a pseudo on this GPU. LLVM defines many that no GPU encodes."""
        if self._isa.generation >= 9 and self.tables.has_opcode(f"{opcode.name}_gfx9"):
            return opcode.is_pseudo and bool(opcode.ts_flags & isa.DS)
        opcode = self.tables.opcode(opcode.name.removesuffix("_soft")) or opcode
        if opcode.ts_flags & (isa.DPP | isa.SDWA) and "PSEUDO" not in opcode.name:
            return real_opcode(self._isa, opcode) is None
        return self._is_only_for_other_gpus(opcode)

    def _is_only_for_other_gpus(self, opcode: Opcode) -> bool:
        lacks_it = self._has_gpu and opcode.is_pseudo and real_opcode(self._isa, opcode) is None
        return lacks_it and bool(real_opcodes(self._isa, opcode))
