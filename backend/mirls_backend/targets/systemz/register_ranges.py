"""LMG, STMG and their like, whose ranges may wrap round from the last register to the first."""

from mirls_backend.facets.register_ranges import RegisterRanges
from mirls_backend.model import Instruction
from mirls_backend.tables import Register

_OPCODES = frozenset((
    "LM", "LMY", "LMG", "LMH", "LMD", "LAM", "LAMY", "LCTL", "LCTLG", "VLM", "VLMAlign",
    "STM", "STMY", "STMG", "STMH", "STAM", "STAMY", "STCTL", "STCTG", "VSTM", "VSTMAlign",
))  # fmt: skip


class SystemZRegisterRanges(RegisterRanges):
    def members(self, instruction: Instruction) -> list[Register]:
        if instruction.opcode.name not in _OPCODES:
            return []
        first, last = instruction.register(0), instruction.register(1)
        register_class = instruction.opcode.operands[0].register_class
        if not (first and first.physical and last and last.physical and register_class):
            return []
        start, count = first.physical.encoding, len(register_class.registers)
        length = (last.physical.encoding - start) % count
        return [each for each in register_class.registers if (each.encoding - start) % count <= length]
