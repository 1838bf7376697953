"""Constant extenders: a word before an instruction, with what does not fit its one extendable operand."""

from mirls_backend.facets.layouts import bit_pattern, signed, unsigned
from mirls_backend.model import Instruction
from mirls_backend.tables import ImmediateRange, Opcode

WORD = bit_pattern(32)


def flag(opcode: Opcode, position: int, width: int = 1) -> int:
    return opcode.ts_flags >> position & (1 << width) - 1


def extendable_operand(opcode: Opcode) -> int | None:
    is_extendable, is_always_extended = flag(opcode, 23), flag(opcode, 24)
    return flag(opcode, 25, 3) if is_extendable or is_always_extended else None


def short_range(opcode: Opcode) -> ImmediateRange | None:
    """What the extendable operand holds with no extender; None if it always has one."""
    is_always_extended, is_signed = flag(opcode, 24), flag(opcode, 28)
    bits, shift = flag(opcode, 29, 5), flag(opcode, 34, 2)
    if is_always_extended or bits <= shift:
        return None
    return (signed if is_signed else unsigned)(bits - shift, 1 << shift)


def is_marked(instruction: Instruction, index: int) -> bool:
    is_extendable = index == extendable_operand(instruction.opcode)
    return is_extendable and "hexagon-ext" in instruction.operands[index].target_flags


def extended_number(instruction: Instruction) -> int | None:
    """The position of the immediate that takes an extender, if one does."""
    index = extendable_operand(instruction.opcode)
    value = None if index is None else instruction.immediate(index)
    if index is None or value is None:
        return None
    short = short_range(instruction.opcode)
    as_word = (value + 2**31) % 2**32 - 2**31
    fits = short is not None and short.min <= as_word < short.max + short.step
    return None if fits and not is_marked(instruction, index) else index
