"""Scalar floating point."""

_NUMBERS = "as {format} floating-point numbers"
_BINARY = "rd rs1 rs2 rounding"
_FUSED = "rd factor1 factor2 addend rounding: is a fused multiply-add of {format} numbers, which rounds once:"
_PRODUCT = "{factor1} * {factor2}"
_TEST = f"rd rs1 rs2: gives 1 if {{rs1}} is {{relation}} {{rs2}}, {_NUMBERS}, and otherwise 0; the comparison"
_INTEGRAL = "rd source rounding: rounds a {format} number to an integral value in the same format"

FAMILIES = {
    "FL<size>(SP)?": "loaded base displacement: loads a {size} from `base` + `displacement` into a"
    " floating-point register",
    "FS<size>(SP)?": "value base displacement: stores a {size} from a floating-point register at `base` +"
    " `displacement`",
    "FLI_<format>": "rd constant: loads one of 32 {format} floating-point constants",
    "FADD_<format>": f"{_BINARY}: adds {{rs1}} and {{rs2}}, {_NUMBERS}",
    "FSUB_<format>": f"{_BINARY}: subtracts {{rs2}} from {{rs1}}, {_NUMBERS}",
    "FMUL_<format>": f"rd factor1 factor2 rounding: multiplies {{factor1}} by {{factor2}}, {_NUMBERS}",
    "FDIV_<format>": f"rd dividend divisor rounding: divides {{dividend}} by {{divisor}}, {_NUMBERS}",
    "FSQRT_<format>": "rd source rounding: takes the square root of a {format} floating-point number",
    "FMADD_<format>": f"{_FUSED} {_PRODUCT} + {{addend}}",
    "FMSUB_<format>": f"{_FUSED} {_PRODUCT} - {{addend}}, so it subtracts the addend",
    "FNMSUB_<format>": f"{_FUSED} -({_PRODUCT}) + {{addend}}, so it negates the product",
    "FNMADD_<format>": f"{_FUSED} -({_PRODUCT}) - {{addend}}, so it negates the product and subtracts the"
    " addend",
    "F<extreme>_<format>": f"rd rs1 rs2: gives the {{extreme}} of {{rs1}} and {{rs2}}, {_NUMBERS}; if just"
    " one is NaN, it gives the other",
    "F<extreme>M_<format>": f"rd rs1 rs2: gives the {{extreme}} of {{rs1}} and {{rs2}}, {_NUMBERS}, or NaN if"
    " either is NaN",
    "FSGNJ<injected>_<format>": "rd magnitude sign: injects a sign: it copies the {format} number"
    " {magnitude}, with {injected} of {sign}",
    "F(?=EQ)<relation>Q?_<format>": f"{_TEST} is quiet",
    "F<relation>Q_<format>": f"{_TEST} is quiet",
    "F<relation>_<format>": f"{_TEST} signals on any NaN",
    "FCLASS_<format>": "rd source: classifies a {format} number, by setting one of 10 bits for its sign and"
    " class: infinity, normal, subnormal, zero or NaN",
    "FROUND_<format>": _INTEGRAL,
    "FROUNDNX_<format>": f"{_INTEGRAL}, and raises the inexact flag if that changes it",
    "FCVT_<format>_<from_format>": "rd source rounding: converts a {from_format} floating-point number to a"
    " {format} one",
    "FCVT_<format>_<integer>": "rd source rounding: converts {source}, as {integer} integer, to a {format}"
    " floating-point number",
    "FCVT_(?=W)<integer>_<format>": "rd source rounding: converts a {format} floating-point number to"
    " {integer} integer, saturating{widened}",
    "FCVT_<integer>_<format>": "rd source rounding: converts a {format} floating-point number to {integer}"
    " integer, saturating",
    "FCVTMOD_W_D": "rd source rounding: converts a double-precision number to a signed integer, towards zero"
    " and modulo 2 to the 32{widened}",
    "FMV_X_H": "rd source: moves the 16 bits of a floating-point register, unconverted, to an integer"
    " register, and sign-extends them",
    "FMV_X_<size>(_FPR64)?": "rd source: moves the bits of a {size}, unconverted, from a floating-point"
    " register to an integer register{widened}",
    "FMV_<size>_X": "rd source: moves the bits of a {size}, unconverted, from an integer register to a"
    " floating-point register",
    "FMVH_X_<format>": "rd source: moves the high half of the bits of a {format} number to an integer"
    " register",
    "FMVP_<format>_X": "rd low high: makes a {format} number of the bits of two integer registers",
}
