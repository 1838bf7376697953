"""The two results of a dual instruction, and the accumulator of a matrix one."""

from mirls_backend.facets.overlaps import Overlaps, Pairs, all_differ
from mirls_backend.model import Instruction
from mirls_backend.targets.amdgpu.isa import MATRIX, WMMA, Isa


class AmdgpuOverlaps(Overlaps):
    def forbidden(self, instruction: Instruction) -> Pairs:
        return all_differ(0, 1) if instruction.opcode.name.startswith("V_DUAL_") else ()

    def is_harmless(self, instruction: Instruction, index: int) -> bool:
        result, operand, opcode = instruction.register(0), instruction.register(index), instruction.opcode
        if not (result and result.physical and operand and operand.physical):
            return False
        if opcode.ts_flags & (MATRIX | WMMA) and index in Isa.of(self.target).among(opcode, "src2"):
            # The accumulator may be the result, but not a part of it.
            return operand.physical is result.physical
        # The allocator reuses the lanes of an input that are undefined, which nothing shows afterwards.
        return operand.physical.units & ~result.physical.units != 0
