"""What ARM's vector and floating-point operations do to one lane, under their AArch64 mnemonics.

NEON, SVE, SME and MVE share them. The templates are those of `arm_prose.py`. A key that starts with `*` is
spelt with `S` or `U`, for which `<signed>` says "signed" or "unsigned".
"""

from enum import Enum, auto

from mirls_backend.facets.arm_prose import Words, fill
from mirls_grammar.named_tuple import NamedTuple


class Shape(Enum):
    SAME = auto()
    BITWISE = auto()
    FLOAT = auto()
    LONG = auto()
    """The sources are half as wide as the result."""
    WIDE = auto()
    """Only the second source is."""
    NARROW = auto()


class LaneOperation(NamedTuple):
    shape: Shape
    template: str
    signedness: str = ""


_PRODUCT = "multiplies {n:factor} by {m:by}"
_DIFFERENCE = "subtracts {m:subtrahend} from {n:minuend}"
_REVERSED = "subtracts {n:subtrahend} from {m:minuend} (reversed)"
_DISTANCE = "the absolute difference of {n} and {m}"
_SATURATING = ", with <signed> saturation"
_EITHER_WAY = "shifts the <signed> {n:shifted} left by {m:amount}, or right if that is negative"
_EITHER_WAY_REVERSED = "shifts the <signed> {m:shifted} left by {n:amount}, or right if that is negative"
_RIGHT = "shifts {n:shifted} right by {m:amount}"
FUSED = "; it is fused, so it rounds once"
FLOATS = {"H": "half-precision (16-bit)", "S": "single-precision (32-bit)", "D": "double-precision (64-bit)"}
RELATIONS = {"EQ": "equal to", "NE": "not equal to", "GE": "greater than or equal to", "GT": "greater than"}
RELATIONS |= {"LE": "less than or equal to", "LT": "less than"}
INTEGER_RELATIONS = {
    **{key: words if key in ("EQ", "NE") else f"signed {words}" for key, words in RELATIONS.items()},
    **{"HI": "unsigned higher (greater) than", "HS": "unsigned higher than or the same as"},
    **{"LO": "unsigned lower (less) than", "LS": "unsigned lower than or the same as"},
}
_MASKED = "compares, and gives all ones if {n:left} is %s {m:right}, otherwise zero"
ROUNDINGS = {
    "A": "to nearest with ties away from zero",
    "N": "to nearest with ties to even",
    "M": "toward minus infinity (floor)",
    "P": "toward plus infinity (ceiling)",
    "Z": "toward zero (truncating)",
}

_SAME = {
    "ADD": "adds {n} and {m}",
    "SUB": _DIFFERENCE,
    "SUBR": _REVERSED,
    "MUL": f"{_PRODUCT}, and keeps the low half of the product",
    "PMUL": f"{_PRODUCT} as polynomials (carry-less), and keeps the low half",
    "*MULH": f"{_PRODUCT}, <signed>, and keeps the high half of the product",
    "MLA": f"{_PRODUCT}, and adds the product to the accumulator {{d:da}}",
    "MLS": f"{_PRODUCT}, and subtracts the product from the accumulator {{d:da}}",
    "MAD": f"{_PRODUCT}, and adds {{a}}",
    "MSB": f"{_PRODUCT}, and subtracts the product from {{a:minuend}}",
    "*DIV": "divides {n:dividend} by {m:divisor}, <signed>, rounding toward zero",
    "*DIVR": "divides {m:dividend} by {n:divisor} (reversed), <signed>, rounding toward zero",
    "ABS": "takes the absolute value of {n}",
    "NEG": "negates {n}",
    "SQABS": "takes the absolute value of {n}, with signed saturation",
    "SQNEG": "negates {n}, with signed saturation",
    "CNOT": "gives 1 if {n} is zero, otherwise 0 (logical NOT)",
    "CLS": "counts the leading sign bits of {n}, not counting the top bit itself",
    "CLZ": "counts the leading zero bits of {n}",
    "CNT": "counts the bits that are set in {n} (population count)",
    "RBIT": "reverses the order of the bits of {n}",
    "*ABD": f"takes {_DISTANCE}, which are <signed>",
    "*ABA": f"adds {_DISTANCE}, which are <signed>, to the accumulator {{d:da}}",
    "*MAX": "takes the <signed> maximum (the larger) of {n} and {m}",
    "*MIN": "takes the <signed> minimum (the smaller) of {n} and {m}",
    "*CLAMP": "clamps the <signed> {d:source} between the minimum {n} and the maximum {m}",
    "*HADD": "adds the <signed> {n} and {m}, and halves the sum, rounding down",
    "*RHADD": "adds the <signed> {n} and {m}, and halves the sum, rounding up (their average)",
    "*HSUB": f"{_DIFFERENCE}, <signed>, and halves the difference",
    "*HSUBR": f"{_REVERSED}, <signed>, and halves the difference",
    "*QADD": f"adds {{n}} and {{m}}{_SATURATING}",
    "*QSUB": _DIFFERENCE + _SATURATING,
    "*QSUBR": _REVERSED + _SATURATING,
    "SUQADD": "adds the unsigned {m} to the signed {n}, with signed saturation",
    "USQADD": "adds the signed {m} to the unsigned {n}, with unsigned saturation",
    "SQDMULH": f"{_PRODUCT}, doubles the product and keeps its high half, with signed saturation",
    "SQRDMULH": f"{_PRODUCT}, doubles the product and keeps its rounded high half, with signed saturation",
    "SQRDMLAH": f"{_PRODUCT}, and adds the rounded high half of twice that to {{d:da}}, "
    "with signed saturation",
    "SQRDMLSH": f"{_PRODUCT}, and subtracts the rounded high half of twice that from {{d:da}}, "
    "with signed saturation",
    "SHL": "shifts {n:shifted} left by {m:amount}",
    "LSL": "shifts {n:shifted} left by {m:amount}",
    "LSR": f"{_RIGHT}, logically (filling with zeros)",
    "ASR": f"{_RIGHT}, arithmetically (copying the sign)",
    "USHR": f"{_RIGHT}, logically (unsigned)",
    "SSHR": f"{_RIGHT}, arithmetically (signed)",
    "LSLR": "shifts {m:shifted} left by {n:amount} (reversed)",
    "LSRR": "shifts {m:shifted} right by {n:amount} (reversed), logically",
    "ASRR": "shifts {m:shifted} right by {n:amount} (reversed), arithmetically",
    "ASRD": f"{_RIGHT}, arithmetically and rounding toward zero: a signed division by a power of two",
    "*RSHR": f"{_RIGHT}, <signed> and rounding",
    "*SRA": f"{_RIGHT}, <signed>, and adds that to the accumulator {{d:da}}",
    "*RSRA": f"{_RIGHT}, <signed> and rounding, and adds that to the accumulator {{d:da}}",
    "*SHL": _EITHER_WAY,
    "*RSHL": f"{_EITHER_WAY}, rounding",
    "*QSHL": f"{_EITHER_WAY}, with saturation",
    "*QRSHL": f"{_EITHER_WAY}, with rounding and saturation",
    "*RSHLR": f"{_EITHER_WAY_REVERSED}, rounding",
    "*QSHLR": f"{_EITHER_WAY_REVERSED}, with saturation",
    "*QRSHLR": f"{_EITHER_WAY_REVERSED}, with rounding and saturation",
    "*QSHLI": f"shifts {{n:shifted}} left by {{m:amount}}{_SATURATING}",
    "SQSHLU": "shifts the signed {n:shifted} left by {m:amount}, and saturates to the unsigned range",
    "SLI": "shifts {n:shifted} left by {m:amount} and inserts it into {d}, whose bits below are kept",
    "SRI": f"{_RIGHT} and inserts it into {{d}}, whose bits above are kept",
    **{f"CM{key}": _MASKED % words for key, words in INTEGER_RELATIONS.items()},
    "CMTST": "tests bits, and gives all ones if {n} AND {m} is not zero, otherwise zero",
    "REVB": "reverses the order of the bytes of {n}",
    "REVH": "reverses the order of the halfwords of {n}",
    "REVW": "swaps the two words of {n}",
    "REVD": "swaps the two doublewords of {n}",
    "*XTB": "<extends> the low byte of {n}",
    "*XTH": "<extends> the low halfword of {n}",
    "*XTW": "<extends> the low word of {n}",
    "BDEP": "deposits the low bits of {n} at the bits that are set in the mask {m}",
    "BEXT": "extracts the bits of {n} that are set in the mask {m}, and packs them at the low end",
    "BGRP": "groups the bits of {n}: those set in the mask {m} go to the low end, and the others above them",
    "URECPE": "estimates the reciprocal of the unsigned fixed-point {n}",
    "URSQRTE": "estimates the reciprocal square root of the unsigned fixed-point {n}",
}
_BITWISE = {
    "AND": "takes the bitwise AND of {n} and {m}",
    "ORR": "takes the bitwise OR of {n} and {m}",
    "EOR": "takes the bitwise exclusive OR (XOR) of {n} and {m}",
    "BIC": "clears the bits of {n} that are set in {m:inverted} (bitwise AND NOT)",
    "ORN": "takes the bitwise OR of {n} and the inverted (NOT) {m:inverted}",
    "EON": "takes the bitwise exclusive OR (XOR) of {n} and the inverted (NOT) {m:inverted}",
    "NAND": "takes the bitwise AND of {n} and {m}, and inverts it (NAND)",
    "NOR": "takes the bitwise OR of {n} and {m}, and inverts it (NOR)",
    "NOT": "inverts every bit of {n} (bitwise NOT)",
    "EOR3": "takes the bitwise exclusive OR (XOR) of the three sources {n}, {m} and {a:third}",
    "BCAX": "clears the bits of {m} that are set in {a:third}, and takes the exclusive OR (XOR) with {n}",
    "BSL": "selects each bit from {n} where the mask {d:selector} is set, otherwise from {m}",
    "BSP": "selects each bit from {n} where the mask {d:selector} is set, otherwise from {m}",
    "BIT": "inserts each bit of {n} where the mask {m:selector} is set, otherwise keeps that of {d}",
    "BIF": "inserts each bit of {n} where the mask {m:selector} is clear, otherwise keeps that of {d}",
}
_NAN_WINS, _NUMBER_WINS = "; a NaN propagates", "; a number wins over a quiet NaN"
_FLOAT = {
    "FADD": "adds {n} and {m}",
    "FSUB": _DIFFERENCE,
    "FSUBR": _REVERSED,
    "FMUL": _PRODUCT,
    "FNMUL": f"{_PRODUCT}, and negates the product",
    "FMULX": f"{_PRODUCT}, where zero times infinity gives 2 with the product's sign",
    "FDIV": "divides {n:dividend} by {m:divisor}",
    "FDIVR": "divides {m:dividend} by {n:divisor} (reversed)",
    "FABS": "takes the absolute value of {n}",
    "FNEG": "negates {n}, by flipping its sign",
    "FSQRT": "takes the square root of {n}",
    "FABD": f"takes {_DISTANCE}",
    "FMAX": f"takes the maximum (the larger) of {{n}} and {{m}}{_NAN_WINS}",
    "FMIN": f"takes the minimum (the smaller) of {{n}} and {{m}}{_NAN_WINS}",
    "FMAXNM": f"takes the maximum (the larger) of {{n}} and {{m}}{_NUMBER_WINS}",
    "FMINNM": f"takes the minimum (the smaller) of {{n}} and {{m}}{_NUMBER_WINS}",
    "FAMAX": "takes the larger of the absolute values of {n} and {m}",
    "FAMIN": "takes the smaller of the absolute values of {n} and {m}",
    "FCLAMP": "clamps {d:source} between the minimum {n} and the maximum {m}",
    "FMLA": f"{_PRODUCT}, and adds the product to the accumulator {{d:da}}{FUSED}",
    "FMLS": f"{_PRODUCT}, and subtracts the product from the accumulator {{d:da}}{FUSED}",
    "FNMLA": f"{_PRODUCT}, and subtracts the product from the negated accumulator {{d:da}}{FUSED}",
    "FNMLS": f"{_PRODUCT}, and adds the product to the negated accumulator {{d:da}}{FUSED}",
    **dict.fromkeys(("FMADD", "FMAD"), f"{_PRODUCT}, and adds {{a}}{FUSED}"),
    **dict.fromkeys(("FMSUB", "FMSB"), f"{_PRODUCT}, and subtracts the product from {{a}}{FUSED}"),
    **dict.fromkeys(("FNMADD", "FNMAD"), f"{_PRODUCT}, negates the product and subtracts {{a}}{FUSED}"),
    **dict.fromkeys(("FNMSUB", "FNMSB"), f"{_PRODUCT}, and subtracts {{a}} from the product{FUSED}"),
    "FSCALE": "multiplies {n} by 2 to the power of the integer {m}",
    "FLOGB": "gives the base-2 exponent of {n}, as a signed integer",
    "FRECPE": "estimates the reciprocal of {n}",
    "FRSQRTE": "estimates the reciprocal square root of {n}",
    "FRECPX": "gives the reciprocal of the exponent of {n}, with a zero fraction",
    "FRECPS": "computes 2 - {n} * {m}, a Newton-Raphson step toward a reciprocal",
    "FRSQRTS": "computes (3 - {n} * {m}) / 2, a Newton-Raphson step toward a reciprocal square root",
    "FEXPA": "builds an approximation of an exponential from the bits of {n}, by a table",
    "FTSMUL": "squares {n}, and takes the sign from bit 0 of {m}, to start a series for sine or cosine",
    "FTSSEL": "selects {n} or 1.0, and its sign, by the quadrant in {m}, to end a series for sine or cosine",
    "FTMAD": "multiplies {n} by the absolute value of {m}, and adds the sine or cosine coefficient `imm`",
    **{f"FRINT{key}": f"rounds {{n}} to an integral value, {words}" for key, words in ROUNDINGS.items()},
    "FRINTI": "rounds {n} to an integral value, by the current rounding mode",
    "FRINTX": "rounds {n} to an integral value, by the current rounding mode, and signals if that is inexact",
    **{
        f"FRINT{bits}{key}": f"rounds {{n}} to an integral value that fits {bits} signed bits, {words}"
        for bits in (32, 64)
        for key, words in (("Z", ROUNDINGS["Z"]), ("X", "by the current rounding mode"))
    },
    **{f"FCM{key}": _MASKED % words for key, words in RELATIONS.items()},
    **{f"FAC{key}": _MASKED % f"in absolute value {RELATIONS[key]}" for key in ("GE", "GT")},
    **{
        f"FCVT{key}{letter}": f"converts {{n}} to {integer} integer, rounding {words}"
        for key, words in ROUNDINGS.items()
        for letter, integer in (("S", "a signed"), ("U", "an unsigned"))
    },
    "*CVTF": "converts the <signed> integer {n} to floating point",
}
_LONG = {
    "*ADDL": "adds {n} and {m}",
    "*SUBL": _DIFFERENCE,
    "*ABDL": f"takes {_DISTANCE}",
    "*ABAL": f"adds {_DISTANCE} to the accumulator {{d:da}}",
    "*MULL": _PRODUCT,
    "*MLAL": _SAME["MLA"],
    "*MLSL": _SAME["MLS"],
    "*SHLL": "shifts {n:shifted} left by {m:amount}",
    "SHLL": "shifts {n:shifted} left by its own width",
    "PMULL": f"{_PRODUCT} as polynomials (carry-less)",
    "SQDMULL": f"{_PRODUCT} and doubles the product, with signed saturation",
    "SQDMLAL": f"{_PRODUCT}, and adds twice the product to the accumulator {{d:da}}, with signed saturation",
    "SQDMLSL": f"{_PRODUCT}, and subtracts twice the product from the accumulator {{d:da}}, "
    "with signed saturation",
}
_WIDE = {"*ADDW": "adds {n} and {m}", "*SUBW": _DIFFERENCE}
_NARROW = {
    "XTN": "narrows {n} by truncating it",
    "*QXTN": f"narrows {{n}}{_SATURATING}",
    "SQXTUN": "narrows the signed {n}, saturating to the unsigned range",
    "ADDHN": "adds {n} and {m}, and narrows the sum to its high half",
    "RADDHN": "adds {n} and {m}, and narrows the sum to its rounded high half",
    "SUBHN": f"{_DIFFERENCE}, and narrows the difference to its high half",
    "RSUBHN": f"{_DIFFERENCE}, and narrows the difference to its rounded high half",
    "SHRN": f"{_RIGHT}, and narrows it by truncating",
    "RSHRN": f"{_RIGHT} with rounding, and narrows it by truncating",
    "*QSHRN": f"{_RIGHT}, and narrows it{_SATURATING}",
    "*QRSHRN": f"{_RIGHT} with rounding, and narrows it{_SATURATING}",
    "SQSHRUN": f"{_RIGHT} arithmetically, and narrows it, saturating to the unsigned range",
    "SQRSHRUN": f"{_RIGHT} arithmetically with rounding, and narrows it, saturating to the unsigned range",
}
_TABLES = dict(zip(Shape, (_SAME, _BITWISE, _FLOAT, _LONG, _WIDE, _NARROW), strict=True))
_SIGNS = {"S": ("signed", "sign-extends"), "U": ("unsigned", "zero-extends")}


def lane_operation(mnemonic: str) -> LaneOperation | None:
    for shape, table in _TABLES.items():
        if mnemonic in table:
            return LaneOperation(shape, table[mnemonic], "signed" if mnemonic.startswith("SQDM") else "")
    signed, extends = _SIGNS.get(mnemonic[:1], ("", ""))
    for shape, table in _TABLES.items():
        if signed and (template := table.get(f"*{mnemonic[1:]}")):
            return LaneOperation(shape, fill(template, {"signed": signed, "extends": extends}), signed)
    return None


def widened(operation: LaneOperation, sources: str) -> str:
    """The clause for a `LONG` or `WIDE` one. `sources` says which narrow elements are read."""
    how = {"signed": ", signed, by sign-extending", "unsigned": ", unsigned, by zero-extending"}
    whose = " of {m}" if operation.shape is Shape.WIDE else ""
    return f"; it first widens {sources}{whose}{how.get(operation.signedness, '')}"


_REDUCTIONS = {
    "ADD": "the sum",
    "AND": "the bitwise AND",
    "OR": "the bitwise OR",
    "EOR": "the bitwise exclusive OR (XOR)",
    "SMAX": "the signed maximum",
    "SMIN": "the signed minimum",
    "UMAX": "the unsigned maximum",
    "UMIN": "the unsigned minimum",
    "FADD": "the floating-point sum",
    "FMAX": "the floating-point maximum (a NaN propagates)",
    "FMIN": "the floating-point minimum (a NaN propagates)",
    "FMAXNM": "the floating-point maximum (a number wins over a quiet NaN)",
    "FMINNM": "the floating-point minimum (a number wins over a quiet NaN)",
}
VECTOR_WORDS: Words = {
    "fold": _REDUCTIONS,
    "signed": _SIGNS,
    "signs": {
        "S": "signed",
        "U": "unsigned",
        "US": "unsigned by signed",
        "SU": "signed by unsigned",
    },
    "half": {"1": ("low", "even"), "2": ("high", "odd")},
    "accumulate": {"A": ("adds", "to"), "S": ("subtracts", "from")},
    "rounding": ROUNDINGS,
}
