"""Fixes for a value that an operand can encode, but that was written plainly."""

from mirls_backend.facets.immediates import Advice, written_as
from mirls_backend.facets.layouts import Layouts
from mirls_backend.facets.limits import Limit
from mirls_backend.model import Instruction, Target
from mirls_backend.targets.riscv import encodings
from mirls_backend.targets.riscv.summaries import kinds_of

_LOGARITHMS = {
    "sew": "the operand is the logarithm of the width",
    "index_shift": "the operand is the logarithm of the scale",
    "step_shift": "the operand is the logarithm of the scale",
    "pair_shift": "the operand is the logarithm of the pair's size",
}


def advice(target: Target, instruction: Instruction, index: int, limit: Limit) -> Advice:
    value, kind = instruction.immediate(index), kinds_of(target, instruction.opcode)[index]
    if value is None:
        return Advice()
    if kind == "upper" and (split := _split_constant(value)):
        return Advice(help=split)
    encoded, reason = _encoded(target, instruction, kind, value) or (value, "")
    if not limit.accepts(encoded):
        return Advice()
    return written_as(instruction, index, f"{reason}, so write {encoded}", encoded)


def _encoded(target: Target, instruction: Instruction, kind: str, value: int) -> tuple[int, str] | None:
    """The number that encodes what `value` seems to mean, and why."""
    is_64_bit = "64bit" in target.tables.features
    if kind in _LOGARITHMS and value > 0 and value.bit_count() == 1:
        return value.bit_length() - 1, _LOGARITHMS[kind]
    if kind == "upper" and -(1 << 31) <= value < 1 << 32:
        if value % 4096:
            return value & 0xFFFFF, "the 20 bits are written without a sign"
        return value >> 12 & 0xFFFFF, "the instruction shifts its operand left by 12 bits"
    if kind == "constant":
        places = (place for place in range(32) if encodings.float_constant(place) == f"{value}.0")
        return next(((place, "the operand is the number's place in a table") for place in places), None)
    if kind == "policy" and not value % 64:
        return value >> 6, "the policy is in the two lowest bits here, unlike in `vtype`"
    if kind == "extra" and (code := instruction.immediate(0)) and encodings.register_list(code):
        pushed = encodings.pushed_bytes(code, is_64_bit=is_64_bit)
        return abs(value) - pushed, f"the operand leaves out the {pushed} bytes of the registers"
    bits = _operation_bits(target, instruction, is_64_bit=is_64_bit) if kind in ("imm", "simm") else 64
    if 1 << bits - 1 <= value < 1 << bits:
        return value - (1 << bits), f"the immediate is sign-extended to {bits} bits"
    return None


def _operation_bits(target: Target, instruction: Instruction, *, is_64_bit: bool) -> int:
    position = Layouts.of(target).position(instruction.opcode, "element width")
    width = instruction.immediate(position) if position else None
    if width in (3, 4, 5, 6):
        return 1 << width
    return 64 if is_64_bit and not instruction.opcode.name.endswith("W") else 32


def _split_constant(value: int) -> str:
    """For a whole constant that one `LUI` cannot load."""
    if not value % 4096 or -(1 << 19) <= value < 1 << 20 or not -(1 << 31) <= value < 1 << 32:
        return ""
    low = (value + 2048) % 4096 - 2048
    return f"for these 32 bits, write {value - low >> 12 & 0xFFFFF}, and add {low} in a second instruction"
