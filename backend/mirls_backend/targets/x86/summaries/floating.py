"""Floating-point arithmetic and conversions, from SSE to AVX10, and 3DNow!."""

_FLAGS = (
    "and sets the flags ZF, PF and CF as an unsigned comparison would, or all three if they are unordered"
)
_PAIRS = ", as 2 packed single-precision floating-point values"
_CONVERTS = "from <format> to <format2><truncating><saturating>"

FAMILIES = {
    "add<fp>": "adds {a} and {b}, {as}",
    "sub<fp>": "subtracts {b:subtrahend} from {a:minuend}, {as}",
    "mul<fp>": "multiplies {a:factor} by {b:factor}, {as}",
    "div<fp>": "divides {a:dividend} by {b:divisor}, {as}",
    "addsub<fp>": "subtracts {b} from {a} in the even elements and adds them in the odd ones, {as}",
    "hadd<fp>": "adds adjacent pairs of elements horizontally{lanes}, first those of {a} and then those of"
    " {b}, {as}",
    "hsub<fp>": "subtracts each odd element from the even one before it (horizontally){lanes}, first in {a}"
    " and then in {b}, {as}",
    "<extreme><fp>": "takes the <extreme> of {a} and {b}, {as}; where either is a NaN or both are zero, it"
    " gives the second",
    "<extreme>c<fp>": "takes the <extreme> of {a} and {b}, {as}; they may be commuted, as NaNs and the sign"
    " of zero do not matter here",
    "minmax<fp> range<fp>": "takes a minimum or maximum of {a} and {b}, as {c:extreme} selects, {as}",
    "sqrt<fp>": "takes the square root of {x}, {as}",
    "rcp<accuracy><fp>": "approximates the reciprocal of {x}<accuracy>, {as}",
    "rsqrt<accuracy><fp>": "approximates the reciprocal square root of {x}<accuracy>, {as}",
    "exp2<fp>": "approximates 2 to the power of {x}, {as}",
    "round<fp>": "rounds {y} to an integral value, in the way that {x:round} selects, {as}",
    "rndscale<fp>": "rounds {y} to an integer or to some fraction bits, in the way that {x:round-scale}"
    " selects, {as}",
    "reduce<fp>": "gives what is left of {y} after subtracting its value rounded as {x:round-scale} selects,"
    " {as}",
    "frcz<fp>": "extracts the fractional part of {x}, {as}",
    "getexp<fp>": "extracts the unbiased exponent of {x}, {as}",
    "getmant<fp>": "extracts the mantissa of {y}, normalized as {x:mantissa} selects, {as}",
    "scalef<fp>": "multiplies {a} by 2 to the power of the floor of {b:exponent}, {as}",
    "fixupimm<fp>": "fixes up special values, {as}: the class of {b} picks an entry of {c:responses}, which"
    " gives a constant, that value or {a} // {e:faults}",
    "fpclass<fp>": "tests whether {a} is in one of the {b:classes}, {as}, and sets a bit of a mask for each",
    "dp<fp>": "computes the dot product of {a} and {b}{lanes}, {as}, with the elements that {c:dot} selects",
    "dpbf16ps": "multiplies pairs of bfloat16 values from {b:factor} and {c:factor}, and adds each dot"
    " product to a single-precision element of the {bits}-bit {a:accumulator}",
    "dpphps": "multiplies pairs of half-precision values from {b:factor} and {c:factor}, and adds each dot"
    " product to a single-precision element of the {bits}-bit {a:accumulator}",
    "<bitwise><fp>": "computes the bitwise <bitwise>, {as}",
    # Fused.
    "f<negated>m<fused><order><fp>": "multiplies <order>, {as}; the operation is fused, so it rounds once",
    "f<conjugate>mulc<fp>": "multiplies {a:factor} by <conjugate>{b:factor}, as complex numbers that are each"
    " a pair of half-precision values",
    "f<conjugate>maddc<fp>": "multiplies {b:factor} by <conjugate>{c:factor} and adds {a:addend}, as complex"
    " numbers that are each a pair of half-precision values",
    "4f<negated>madd<fp>": "does four fused multiply-adds in turn, {as}: it multiplies each of four"
    " registers, from {b:block}, by a value from memory<negated>, and adds that to {a:accumulator}",
    # Comparisons.
    "cmp<fp>:k=.*": "compares {a} with {b} by {c:float-predicate}, {as}, and sets a bit of a mask for each"
    " that holds",
    "cmp<fp>": "compares {a} with {b} by {c:float-predicate}, {as}, and gives all ones where that holds, and"
    " otherwise zero",
    "comisbf16": f"compares {{a}} with {{b}} as scalar bfloat16 values, {_FLAGS}",
    "<quiet>i<fp>": f"compares {{a}} with {{b}}, {{as}}, {_FLAGS}; <quiet>",
    "<quiet>x<fp>": "compares {a} with {b}, {as}, and sets the flags so that one condition can test for"
    " equality; <quiet>",
    "test<fp>": "tests the sign bits of {a} and {b}, {as}: it sets the flag ZF if their AND is all zero, and"
    " CF if that holds with the first complemented",
    # Conversions.
    "cvtpi2ps": "converts the 2 signed 32-bit integers of {b} to single-precision floating point, and keeps"
    " the high half of {a}",
    "cvtpi2pd": "converts the 2 signed 32-bit integers of {a} to double-precision floating point",
    "cvt<truncating>p<precision>2pi": "converts the low 2 <precision> values of {a} to signed 32-bit integers"
    " in an MMX register<truncating>",
    "cvtps2ph:=.*": "converts the packed single-precision values of {b:stored} to half precision, rounding as"
    " {c:round-half} selects, and stores them to memory",
    "cvtps2ph": "converts the packed single-precision values of {a} to half precision, rounding as"
    " {b:round-half} selects",
    "cvt(ne)?2<format>2<format2><saturating>": "converts two {bits}-bit vectors from <format> to"
    " <format2><saturating>: {b} gives the low half of the result, and {a} the high half",
    "cvtne<parity><format>2ps": "converts the <parity> elements of a {bits}-bit vector in memory from"
    " <format> to single precision",
    "bcstne<format>2ps": "loads one value from memory, converts it from <format> to single precision, and"
    " broadcasts it to a {bits}-bit vector",
    "cvtbias<format>2<format2><saturating>": "converts {n} elements of {b} from <format> to"
    " <format2><saturating>, adding bytes of {a:bias} to round them",
    "cvt<truncating>(?=s[sdhi]|usi)<format>2<format2><saturating>": "converts {x}, a scalar, " + _CONVERTS,
    "cvt(ne)?<truncating><format>2<format2><saturating>": "converts {n} packed elements of {x} " + _CONVERTS,
    # 3DNow!
    "pfadd": "adds {a} and {b}" + _PAIRS,
    "pfsub": "subtracts {b:subtrahend} from {a:minuend}" + _PAIRS,
    "pfsubr": "subtracts {a:subtrahend} from {b:minuend}" + _PAIRS,
    "pfmul": "multiplies {a:factor} by {b:factor}" + _PAIRS,
    "pf<extreme>": "takes the <extreme> of {a} and {b}" + _PAIRS,
    "pfacc": "adds the two single-precision elements of {a}, and those of {b}",
    "pfnacc": "subtracts the high single-precision element from the low one, in {a} and in {b}",
    "pfpnacc": "subtracts the high single-precision element of {a} from the low one, and adds those of {b}",
    "pfcmpeq": "gives all ones where {a} equals {b}" + _PAIRS,
    "pfcmpge": "gives all ones where {a} is greater than or equal to {b}" + _PAIRS,
    "pfcmpgt": "gives all ones where {a} is greater than {b}" + _PAIRS,
    "pfrcp": "approximates the reciprocal of the low single-precision element of {x}, in both elements",
    "pfrsqrt": "approximates the reciprocal square root of the low single-precision element of {x}, in both"
    " elements",
    "pf(rcpit1|rcpit2|rsqit1)": "does a Newton-Raphson step that refines an approximation, from {a} and {b}"
    + _PAIRS,
    "pf2i[dw]": "converts the 2 single-precision values of {x} to signed integers, truncating toward zero",
    "pi2f[dw]": "converts 2 signed integers of {x} to single-precision floating point",
}
