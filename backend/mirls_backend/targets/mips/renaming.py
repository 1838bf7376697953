"""The compact opcodes that encode two registers in one field."""

from mirls_backend.facets.renaming import Renaming
from mirls_backend.tables import Opcode


class MipsRenaming(Renaming):
    def is_particular(self, opcode: Opcode, *, about_results: bool) -> bool:
        is_paired = opcode.name.startswith(("MOVEP_", "LWP_", "SWP_", "LWM", "SWM"))
        return is_paired or super().is_particular(opcode, about_results=about_results)
