"""The bits of a floating-point literal."""

import re
import struct
from fractions import Fraction

from mirls_backend.readers.body.floats import notation_of
from mirls_backend.selector.code import Type
from mirls_grammar.llvm_ir.syntax import IrError

_NAMES = {32: "float", 64: "double", 128: "fp128"}
_FRACTION_BITS = {32: 23, 64: 52, 128: 112}


def float_bits(literal: str, type: Type) -> int:
    notation = notation_of(literal)
    if notation == "named":
        return _named_bits(literal, type.bits)
    if notation == "bits" and 4 * len(literal[3:]) == type.bits:
        return int(literal[3:], 16)
    if notation == "decimal":
        # LLVM 23 prints only as many digits as round to the value.
        return _rounded_bits(literal, type.bits)
    if type.bits == 128 and re.fullmatch(r"0xL[0-9A-Fa-f]{32}", literal):
        # The low half is written first.
        return int(literal[19:] + literal[3:19], 16)
    if type.bits == 128 or not re.fullmatch(r"0x[0-9A-Fa-f]{1,16}", literal):
        raise IrError(f"`{literal}` is not a `{_NAMES[type.bits]}`")
    double = int(literal, 16)
    if type.bits == 64:
        return double
    if double >> 52 & 0x7FF == 0x7FF:
        return double >> 63 << 31 | 0xFF << 23 | double >> 29 & 0x7FFFFF
    (number,) = struct.unpack(">d", double.to_bytes(8))
    if abs(number) > 3.4028234663852886e38 or struct.unpack(">f", struct.pack(">f", number)) != (number,):
        raise IrError(f"a `float` cannot hold `{literal}` exactly")
    return int.from_bytes(struct.pack(">f", number))


def _rounded_bits(literal: str, bits: int) -> int:
    """Of the nearest number."""
    if not re.fullmatch(r"[^eE]{1,1000}([eE][-+]?0{0,9}\d{1,4})?", literal):
        raise IrError(f"`{literal[:40]}` is too long for a `{_NAMES[bits]}`")
    size, fraction_bits = abs(Fraction(literal)), _FRACTION_BITS[bits]
    bias = (1 << bits - fraction_bits - 2) - 1
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent = max(exponent - (size < Fraction(2) ** exponent), 1 - bias) if size else 1 - bias
    # The leading one adds itself to the exponent, as does a carry out of the rounding.
    image = (exponent + bias - 1 << fraction_bits) + round(size / Fraction(2) ** (exponent - fraction_bits))
    if image >> fraction_bits > 2 * bias:
        raise IrError(f"`{literal}` is too large for a `{_NAMES[bits]}`")
    return literal.startswith("-") << bits - 1 | image


def _named_bits(literal: str, bits: int) -> int:
    """Of `+inf`, `-qnan`, `+nan(0x1)` or `+snan(0x1)`."""
    name, _, payload = literal[1:].removesuffix(")").partition("(")
    quiet = 1 << _FRACTION_BITS[bits] - 1
    fraction = int(payload or "0", 16) % quiet
    if name != "inf":
        # A signalling NaN with no bit set would be an infinity.
        fraction = fraction or quiet >> 1 if name == "snan" else fraction | quiet
    sign = 1 << bits - 1
    return sign * (literal[0] == "-") | sign - 2 * quiet | fraction
