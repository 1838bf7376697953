"""How AArch64's pseudos have changed, which have no assembly to be known by."""

from typing import ClassVar

from mirls_backend.facets.history import History
from mirls_backend.model import Instruction


class AArch64History(History):
    renames: ClassVar = {
        "FMLA_VG2_M2Z4Z_H_PSEUDO": "FMLA_VG2_M2Z2Z_H_PSEUDO",
        "FMLS_VG4_M4Z2Z_H_PSEUDO": "FMLS_VG4_M4Z4Z_H_PSEUDO",
    }

    def heir_of(self, instruction: Instruction) -> str | None:
        """A tuple that may be strided is now spilled by opcodes of its own."""
        name = instruction.opcode.name
        return f"{name}_STRIDED_CONTIGUOUS" if name.startswith(("LDR_ZZ", "STR_ZZ")) else None
