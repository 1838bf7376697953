"""The fix for a float that is written plainly, where ARM and AArch64 hold it in 8 bits."""

import struct

from mirls_backend.facets.arm_family import small_float
from mirls_backend.facets.immediates import Advice, written_as
from mirls_backend.model import Instruction
from mirls_backend.model.operands import FloatImmediate


def _as_bits(value: int) -> list[float]:
    """Every constant that can be encoded has one of the top three bits of its format set."""
    return [
        struct.unpack(form, (value % (1 << bits)).to_bytes(bits // 8, "little"))[0]
        for form, bits in (("<e", 16), ("<f", 32), ("<d", 64))
        if bits - 2 <= abs(value).bit_length() <= bits
    ]


def _readings(instruction: Instruction, index: int) -> list[float]:
    operand, value = instruction.operands[index], instruction.immediate(index) or 0
    if not isinstance(operand, FloatImmediate):
        return [value] if -32 < value < 0 else _as_bits(value)
    try:
        literal = operand.literal.replace("0xH", "0x")
        return _as_bits(int(literal, 16)) if literal.startswith("0x") else [float(literal)]
    except ValueError:
        return []


def float_advice(instruction: Instruction, index: int) -> Advice:
    """The operand may be a float, a negative whole number, or the bits of a float of some width."""
    numbers = _readings(instruction, index)
    encoded = next((each for each in range(256) if small_float(each) in numbers), None)
    if encoded is None:
        return Advice(help="it holds a sign, 3 bits of exponent and 4 of fraction, so 1.0 is written as 112")
    return written_as(
        instruction, index, f"the number {small_float(encoded)} is written as {encoded}", encoded
    )
