"""AMDGPU's operands go by LLVM's own names, which its backend's authors know."""

from mirls_backend.facets.roles import Roles
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.isa import Isa


class AmdgpuRoles(Roles):
    def roles(self, opcode: Opcode) -> tuple[str, ...]:
        names = Isa.of(self.target).names(opcode)
        return tuple(name or role for name, role in zip(names, super().roles(opcode), strict=True))
