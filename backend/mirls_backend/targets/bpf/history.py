"""The operand that BPF's loads from a packet have lost."""

from mirls_backend.facets.history import History
from mirls_backend.tables import Opcode, Subtarget


class BpfHistory(History):
    def neutral_value(self, tables: Subtarget, opcode: Opcode, index: int) -> str | None:
        # They named the packet's register, which can only be this one.
        if opcode.name.startswith(("LD_ABS_", "LD_IND_")) and index == 0 and len(opcode.operands) == 2:
            return "$r6"
        return super().neutral_value(tables, opcode, index)
