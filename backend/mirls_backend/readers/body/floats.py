"""Floating-point constants, which LLVM's IR parser reads for the body and for the constant pool."""

import math
import struct
from decimal import Decimal
from fractions import Fraction

from mirls_backend.model import FloatImmediate
from mirls_backend.model.findings import Finding, Report
from mirls_backend.model.operands import FLOAT_BITS
from mirls_backend.model.rule import Rule
from mirls_backend.readers.body.dating import check_date
from mirls_backend.readers.body.rules import INVALID_LITERAL, UNREADABLE_OUTPUT
from mirls_backend.tables import Subtarget
from mirls_backend.tables.versions import FLOATS_ARE_ROUNDED_SINCE, shipped_from
from mirls_grammar.body import Node, span_of
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span


class Format(NamedTuple):
    precision: int
    """With the leading bit."""
    largest_exponent: int

    @property
    def smallest_step(self) -> Fraction:
        return Fraction(2) ** (2 - self.largest_exponent - self.precision)

    @property
    def overflow(self) -> Fraction:
        """The least magnitude that rounds to infinity."""
        return (2 - Fraction(2) ** -self.precision) * Fraction(2) ** self.largest_exponent

    def rounded(self, value: float) -> float:
        """To the nearest number of this format, ties to even."""
        if not math.isfinite(value):
            return value
        if abs(value) >= self.overflow:
            raise OverflowError
        step = max(Fraction(2) ** (math.frexp(value)[1] - self.precision), self.smallest_step)
        return math.copysign(round(Fraction(value) / step) * step, value)


FORMATS = {
    "half": Format(11, 15),
    "bfloat": Format(8, 127),
    "float": Format(24, 127),
    "double": Format(53, 1023),
    "x86_fp80": Format(64, 16383),
    "fp128": Format(113, 16383),
    "ppc_fp128": Format(53, 1023),
}
LETTERED_FORMATS = {"H": "half", "R": "bfloat", "K": "x86_fp80", "L": "fp128", "M": "ppc_fp128"}

_HEX = "[0-9a-fA-F]"
_NOTATIONS = lazy_pattern(
    rf"(?P<decimal>[-+]?[0-9]+\.[0-9]*(?:[eE][-+]?[0-9]+)?)|(?P<double>0x{_HEX}+)|(?P<lettered>0x[HKLMR]{_HEX}+)"
    rf"|(?P<bits>f0x{_HEX}+)|(?P<named>[-+](?:inf|qnan|s?nan\(0x{_HEX}+\)))"
    rf"|(?P<scaled>[-+]?0x{_HEX}+\.{_HEX}*[pP][-+]?[0-9]+)"
)


def notation_of(literal: str) -> str | None:
    match = _NOTATIONS.fullmatch(literal)
    return match and match.lastgroup


def value_of(constant: FloatImmediate) -> float | None:
    """The nearest `double`; None where that is not worked out, or the constant is wrong."""
    format, literal = constant.format, constant.literal
    notation = notation_of(literal)
    if notation is None or _problem_when_rounding(format, literal, notation):
        return None
    if notation == "named":
        return float(literal) if literal.endswith("inf") else math.nan
    if notation == "double":
        return _double(int(literal, 16) % 2**64)
    if notation == "decimal":
        value = float(literal)
        return FORMATS[format].rounded(value) if constant.bits < 64 else value
    if constant.bits > 64:
        return None
    code = {"half": ">e", "double": ">d"}.get(format, ">f")
    packed = int(literal[3:], 16).to_bytes(constant.bits // 8) + b"\0\0" * (format == "bfloat")
    return float(struct.unpack(code, packed)[0])


def _double(bits: int) -> float:
    return float(struct.unpack(">d", bits.to_bytes(8))[0])


def read_float_immediate(node: Node, tables: Subtarget, report: Report) -> FloatImmediate:
    format, literal = node.tokens
    span = span_of(literal)
    check_float(str(format), str(literal), span, INVALID_LITERAL, tables, report)
    if literal.type == "NAMED_FLOAT" and tables.llvm_version >= FLOATS_ARE_ROUNDED_SINCE:
        message = f"LLVM {FLOATS_ARE_ROUNDED_SINCE} prints `{literal}`, but cannot read it in a body"
        report.add(UNREADABLE_OUTPUT, span, message, help="write the bits after `f0x`")
    return FloatImmediate(str(format), str(literal))


def check_float(format: str, literal: str, span: Span, rule: Rule, tables: Subtarget, report: Report) -> None:
    notation = notation_of(literal)
    if notation is None:
        message = f"`{literal}` is not a `{format}`: write it with a decimal point, or in hexadecimal"
        report.add(rule, span, message)
        return
    is_new = notation in ("bits", "named", "scaled")
    if is_new:
        check_date(FLOATS_ARE_ROUNDED_SINCE, f"the notation `{literal}`", span, tables, report)
    problem = _problem_when_rounding(format, literal, notation)
    if is_new or tables.llvm_version >= FLOATS_ARE_ROUNDED_SINCE:
        if problem:
            report.add(rule, span, problem)
    elif not _is_exact(format, literal, notation):
        help = "this LLVM never rounds a constant; write the exact value, in hexadecimal if need be"
        right_in = () if problem else shipped_from(FLOATS_ARE_ROUNDED_SINCE)
        report.append(
            Finding(rule, span, f"`{literal}` is not exactly a `{format}`", help, right_in=right_in)
        )


def _problem_when_rounding(format: str, literal: str, notation: str) -> str | None:
    bits = FLOAT_BITS[format]
    if notation == "double":
        return None if _is_exact(format, literal, notation) else f"`{literal}` is not exactly a `{format}`"
    if notation in ("bits", "lettered"):
        written = 4 * len(literal[3:]) if notation == "bits" else FLOAT_BITS[LETTERED_FORMATS[literal[2]]]
        if written != bits:
            return f"`{literal}` has {written} bits, but a `{format}` has {bits}"
        return _excess_digits(literal) if notation == "lettered" else None
    if notation == "named":
        return None
    size = _magnitude(literal, notation)
    if size >= FORMATS[format].overflow:
        return f"`{literal}` is too large for a `{format}`"
    return (
        f"`{literal}` is too small for a `{format}`"
        if 0 < size <= FORMATS[format].smallest_step / 2
        else None
    )


def _excess_digits(literal: str) -> str | None:
    bits = FLOAT_BITS[LETTERED_FORMATS[literal[2]]]
    digits = literal[3:].lstrip("0") if bits == 16 else literal[3:]
    return f"`{literal}` has more than {bits} bits" if 4 * len(digits) > bits else None


def _magnitude(literal: str, notation: str) -> Decimal | Fraction:
    digits, _, power = literal.lstrip("+-").lower().partition("e" if notation == "decimal" else "p")
    # Far beyond every format, and still cheap to work with.
    exponent = int(max(-1e5, min(1e5, float(power or 0))))
    if notation == "decimal":
        return Decimal(f"{digits}e{exponent}")
    whole, _, fraction = digits.partition(".")
    return int(whole + fraction, 16) * Fraction(2) ** (exponent - 4 * len(fraction))


def _is_exact(format: str, literal: str, notation: str) -> bool:
    """A constant without a letter is read as a `double`, and must lose nothing in its own format."""
    if notation == "lettered":
        return LETTERED_FORMATS[literal[2]] == format and not _excess_digits(literal)
    if FLOAT_BITS[format] >= 64:
        return format == "double"
    bits = (
        int(literal, 16) % 2**64
        if notation == "double"
        else int.from_bytes(struct.pack(">d", float(literal)))
    )
    value, limits = _double(bits), FORMATS[format]
    if not math.isfinite(value):
        # A NaN's payload must fit too.
        return bits % (1 << 53 - limits.precision) == 0
    return abs(value) < limits.overflow and limits.rounded(value) == value
