"""The registers that only some CPUs have, and the Thumb opcodes that need a high register."""

from collections.abc import Mapping

from mirls_backend.facets.renaming import Renaming
from mirls_backend.model import Function, Instruction
from mirls_backend.model.compilation import surely_has
from mirls_backend.tables import Register

_FIRST_HIGH = 8


class ArmRenaming(Renaming):
    def is_spare(self, function: Function, register: Register) -> bool:
        parts = (register, *register.subregisters.values())
        is_upper = any(
            each.name[0] == "d" and each.name[1:].isdecimal() and each.encoding >= 16 for each in parts
        )
        return not is_upper or surely_has(function, "d32")

    def can_encode(self, instruction: Instruction, renamed: Mapping[int, Register]) -> bool:
        name = instruction.opcode.name
        if name not in ("tCMPhir", "tADDhirr") and (name != "tMOVr" or "v6" in self.tables.features):
            return True
        general = ((index, each.physical) for index, each in instruction.operation.physicals if index < 3)
        registers = (renamed.get(index, register) for index, register in general)
        return any(register and register.encoding >= _FIRST_HIGH for register in registers)
