"""AMDGPU's assembly. A pseudo is printed as its real opcode for the GPU, with the same operands."""

from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import Instruction
from mirls_backend.tables import Register
from mirls_backend.targets.amdgpu.assembly.line import Line
from mirls_backend.targets.amdgpu.assembly.memory import MEMORY, memory_text
from mirls_backend.targets.amdgpu.assembly.pseudos import lowered
from mirls_backend.targets.amdgpu.assembly.registers import register_text
from mirls_backend.targets.amdgpu.assembly.scalar import scalar_text
from mirls_backend.targets.amdgpu.assembly.vector import vector_text
from mirls_backend.targets.amdgpu.encodings import real_opcode
from mirls_backend.targets.amdgpu.isa import Isa


class AmdgpuAssembly(Assembly):
    def spell(self, instruction: Instruction, symbols: Symbols) -> list[str]:
        isa, texts = Isa.of(self.target), []
        if not self.target.is_cpu_known:
            raise Unprintable
        for name, operands in lowered(isa, instruction):
            opcode = self.tables.opcode(name)
            if (real := opcode and real_opcode(isa, opcode)) is None:
                raise Unprintable
            line = Line(isa, real, operands, symbols)
            spell = memory_text if real.ts_flags & MEMORY else vector_text if name[0] == "V" else scalar_text
            texts.append(spell(line))
        return texts

    def register(self, register: Register) -> str:
        return register_text(register)
