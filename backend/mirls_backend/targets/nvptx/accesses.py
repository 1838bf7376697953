"""How many bytes an NVPTX load or store moves: an operand says, not the opcode."""

from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.facets.roles import Roles
from mirls_backend.model import Instruction
from mirls_backend.targets.nvptx.layouts import register_count


class NvptxAccesses(Accesses):
    def find(self, instruction: Instruction) -> tuple[Access, ...]:
        found, opcode = super().find(instruction), instruction.opcode
        bits = instruction.immediate(Roles.of(self.target).roles(opcode).index("width")) if found else None
        if bits not in (8, 16, 32, 64, 128):
            return found
        return tuple(access._replace(size=bits // 8 * register_count(opcode)) for access in found)
