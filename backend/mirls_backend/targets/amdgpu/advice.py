"""Fixes for a value that was written plainly where the operand takes it encoded."""

from mirls_backend.facets.immediates import Advice, written_as
from mirls_backend.facets.limits import Limit
from mirls_backend.model import Instruction
from mirls_backend.targets.amdgpu.fields import element_bytes
from mirls_backend.targets.amdgpu.isa import SMEM, Isa


def _unit(isa: Isa, instruction: Instruction, name: str) -> int:
    """The bytes that an offset counts in."""
    if name in ("offset0", "offset1"):
        return element_bytes(instruction.opcode)
    return 4 if name == "offset" and instruction.opcode.ts_flags & SMEM and isa.generation in (6, 7) else 1


def advice(isa: Isa, instruction: Instruction, index: int, limit: Limit) -> Advice:
    name, value = isa.name_at(instruction.opcode, index), instruction.immediate(index) or 0
    unit = _unit(isa, instruction, name)
    if unit > 1:
        reason, encoded = f"the offset counts units of {unit} bytes", value // unit
        if value % unit or value < 0:
            return Advice(help=reason)
    elif name == "omod" and value == 4:
        reason, encoded = "1, 2 and 3 stand for `mul:2`, `mul:4` and `div:2`", 2
    else:
        return Advice()
    if not limit.accepts(encoded):
        return Advice(help=reason)
    return written_as(instruction, index, f"{reason}, so write {encoded}", encoded)
