"""Where RISC-V's plain loads and stores read and write."""

import re

from mirls_backend.model import Instruction
from mirls_backend.targets.common.accesses import Access, Accesses

_BYTES = {"B": 1, "H": 2, "W": 4, "D": 8, "Q": 16}


class RiscvAccesses(Accesses):
    def find(self, instruction: Instruction) -> tuple[Access, ...]:
        opcode = instruction.opcode
        if re.fullmatch(r"V(L\dRE\d+|S\dR)_V", opcode.name):
            return (Access(1, None, None, opcode.may_load, opcode.may_store, whole_register=0),)
        found = re.fullmatch(r"F?[LS]([BHWDQ])(U|_INX)?", opcode.name)
        if found is None:
            return ()
        size, held = _BYTES[found[1]], opcode.operands[0].register_class
        whole = 0 if held and held.spill_bytes == size else None
        return (Access(1, instruction.immediate(2), size, opcode.may_load, opcode.may_store, 2, whole),)
