"""Where AArch64's plain loads and stores read and write."""

from mirls_backend.model import Instruction
from mirls_backend.targets.aarch64.addresses import base_position, transfer
from mirls_backend.targets.common.accesses import Access, Accesses

_SCALABLE_SPILLS = frozenset({"LDR_ZXI", "STR_ZXI", "LDR_PXI", "STR_PXI"})


class AArch64Accesses(Accesses):
    def find(self, instruction: Instruction) -> tuple[Access, ...]:
        opcode = instruction.opcode
        base, moved = base_position(opcode), transfer(opcode.name)
        if base is not None and opcode.name in _SCALABLE_SPILLS:
            return (Access(base, None, None, opcode.may_load, opcode.may_store, whole_register=0),)
        if base is None or moved is None:
            return ()
        units = 0 if moved.mode == "post" else instruction.immediate(base + 1)
        offset = None if units is None else units * moved.unit
        whole = 0 if moved.is_whole_register else None
        return (Access(base, offset, moved.size, opcode.may_load, opcode.may_store, base + 1, whole),)
