"""Which file a register is in: scalar (SGPR), vector (VGPR) or accumulator (AGPR)."""

from mirls_backend.model import Function, Instruction, RegisterOperand
from mirls_backend.tables import RegisterClass

# Bits of a class's TSFlags. A class such as `av_32` has more than one.
VGPR, AGPR, SGPR = 4, 8, 16
_ANY_FILE = VGPR | AGPR | SGPR
_PREFIXES = {"vgpr": VGPR, "agpr": AGPR}


def files_of_class(register_class: RegisterClass) -> int:
    return register_class.ts_flags & _ANY_FILE


def files_at(function: Function, instruction: Instruction, index: int) -> int:
    """The files that the operand may be in; 0 for a generic register, and for what is no register."""
    operand = instruction.operands[index]
    if not isinstance(operand, RegisterOperand):
        return 0
    if operand.virtual:
        register_class = function.virtuals[operand.virtual].register_class
        return register_class.ts_flags & _ANY_FILE if register_class else 0
    return _PREFIXES.get(operand.physical.name[:4], SGPR) if operand.physical else 0
