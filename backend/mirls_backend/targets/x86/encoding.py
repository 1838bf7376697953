"""What an X86 opcode's flags say of its encoding."""

from mirls_backend.tables import Opcode

ADDRESS_LENGTH = 5
SCALE, INDEX, DISPLACEMENT = 1, 2, 3
"""Positions in an address, counted from its base."""
IMM8, IMM16, IMM32, SIGNED_IMM32 = 1, 4, 6, 8


def is_encoded(opcode: Opcode) -> bool:
    """False for a pseudo."""
    return opcode.ts_flags & 0x7F != 0


def immediate_format(opcode: Opcode) -> int:
    return opcode.ts_flags >> 18 & 15


def has_rex_w(opcode: Opcode) -> bool:
    return opcode.ts_flags >> 17 & 1 == 1


def address_start(opcode: Opcode) -> int | None:
    """The position of the base of a full address. LLVM does not mark that of `LEA` as memory."""
    if opcode.name.startswith("LEA") and len(opcode.operands) == 1 + ADDRESS_LENGTH:
        return 1
    marked = [index for index, operand in enumerate(opcode.operands) if operand.kind == "memory"]
    return marked[0] if len(marked) == ADDRESS_LENGTH else None
