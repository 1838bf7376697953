"""AMDGPU's operands go by LLVM's own names, which its backend's authors know."""

from mirls_backend.facets.roles import Roles
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.isa import Isa


class AmdgpuRoles(Roles):
    def roles(self, opcode: Opcode) -> tuple[str, ...]:
        names = {index: name for name, index in Isa.of(self.target).positions(opcode).items()}
        return tuple(names.get(index, role) for index, role in enumerate(super().roles(opcode)))
