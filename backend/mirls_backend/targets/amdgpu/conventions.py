"""What each of AMDGPU's calling conventions saves. Kernels and shaders save nothing."""

from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    convention_of,
)
from mirls_backend.tables import Opcode


class AmdgpuConventions(Conventions):
    listed = r"[sva]gpr\d+"

    def passes_results(self, opcode: Opcode) -> bool:
        return super().passes_results(opcode) and not opcode.name.startswith("S_ENDPGM")

    def mask_name(self, function: Function) -> str | None:
        convention = convention_of(function)
        if convention in ("ccc", "fastcc", "coldcc"):
            return USUAL
        if convention in ("amdgpu_gfx", "amdgpu_gfx_whole_wave"):
            return "csr_amdgpu_si_gfx" + "_gfx90ainsts" * self.has("gfx90a-insts")
        is_preserving = convention == "amdgpu_cs_chain_preserve"
        return "csr_amdgpu_cs_chainpreserve" if is_preserving else "csr_amdgpu_noregs"
