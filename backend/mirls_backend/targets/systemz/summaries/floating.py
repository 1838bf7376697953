"""Arithmetic in the floating-point registers."""

_NUMBER = "{format} {radix} number"

FAMILIES = {
    "L[ED]Y?|LE16Y?|LDE32|LX": "loads {first} from memory",
    "ST[ED]Y?|STE16Y?|STX": "stores {first}",
    "L[EDX]R|L[ED]R16|LDR32": "copies {second} to another",
    "LZ[EDX]R": "puts zero in {first}",
    "LDGR": "copies the bits of a 64-bit general register to a floating-point register",
    "LGDR": "copies the bits of a floating-point register to a 64-bit general register",
    "L<sign>DFR": "takes the {sign} of a floating-point number by changing only its sign bit; it keeps CC",
    "CPSDR[hsd][hsd]": "gives the floating-point number `magnitude` the sign of `sign`",
    "L<sign><format><radix>R": f"takes the {{sign}} of a {_NUMBER}, and sets CC",
    "LT<format><radix>R": f"copies a {_NUMBER}, and compares it with zero",
    "(LDE|LXE|LXD)B?R?": "widens the floating-point number in {second} to fill {first}",
    "L(DE|XD)TR": "widens a decimal floating-point number to fill {first}",
    "L(ED|EX|DX)(B?R|BRA|TR)|LR[ED]R": "rounds a floating-point number to a narrower format",
    "MEE<radix>R?": "multiplies two 32-bit {radix} numbers",
    "M(DE|E)<radix>R?": "multiplies two 32-bit {radix} numbers, and gives a 64-bit product",
    "MXD<radix>R?": "multiplies two 64-bit {radix} numbers, and gives a 128-bit product",
    "<combined><format><radix>(RA?)?": f"{{combined}}, as {_NUMBER}s",
    "M<fused><format><radix>R?": f"multiplies two {_NUMBER}s, and {{fused}} `addend`; it is fused, with no"
    " rounding in between",
    "<fused>[UW]R?": "{fused} two hexadecimal floating-point numbers, and does not normalize the result",
    "MY[HL]?R?": "multiplies two hexadecimal floating-point numbers, and does not normalize the result",
    "MAY[HL]?R?": "multiplies and adds hexadecimal floating-point numbers, and does not normalize the result",
    "H<format>R": "halves a {format} hexadecimal floating-point number",
    "SQ<format><radix>R?": f"takes the square root of a {_NUMBER}",
    "FI<format><radix>RA?": f"rounds a {_NUMBER} to a whole number in the same format",
    "DI<format>BR": "divides {format} binary floating-point numbers, giving a whole quotient and a remainder",
    "<signal><format><radix>R?": f"compares `lhs` with {{rhs}}, as {_NUMBER}s{{signal}}",
    "C<format><signedness><integer><radix>RA?": f"converts a {{integer}} {{signedness}} integer to a"
    f" {_NUMBER}",
    "C<signedness><integer><format><radix>RA?": f"converts a {_NUMBER} to a {{integer}} {{signedness}}"
    " integer",
    "TC[EDX]B|TDC[EDX]T": "tests whether a floating-point number is in one of the classes, such as zero"
    " or NaN, that the address's low 12 bits select",
    "TDG<format>T": "tests whether a {format} decimal floating-point number is in one of the groups that the"
    " address's low 12 bits select",
    "THDE?R": "converts a binary floating-point number to the hexadecimal format",
    "TBE?DR": "converts a hexadecimal floating-point number to the binary format",
    "C<format>[SU]TR": "converts packed decimal digits in general registers to a {format} decimal"
    " floating-point number",
    "C[SU]<format>TR": "converts a {format} decimal floating-point number to packed decimal digits in general"
    " registers",
    "C<format><decimal>T": "loads a {decimal} decimal field as a {format} decimal floating-point number",
    "C<decimal><format>T": "stores a {format} decimal floating-point number as a {decimal} decimal field",
    "CE<format>TR": "compares the exponents of two {format} decimal floating-point numbers",
    "EE<format>TR": "gives the biased exponent of a {format} decimal floating-point number",
    "IE<format>TR": "replaces the biased exponent of a {format} decimal floating-point number",
    "ES<format>TR": "counts the significant digits of a {format} decimal floating-point number",
    "QA<format>TR": "rounds a {format} decimal floating-point number to the exponent of another",
    "RR<format>TR": "rounds a {format} decimal floating-point number to some significant digits",
    "S<direction><format>T": "shifts the digits of a {format} decimal floating-point number {direction}",
    "EFPC": "copies the floating-point control register to a general register",
    "SFPC": "sets the floating-point control register from a general register",
    "LFPC": "loads the floating-point control register",
    "STFPC": "stores the floating-point control register",
    "SFASR|LFAS": "sets the floating-point control register, and raises the pending exceptions that it"
    " enables",
    "SRNMB?": "sets the binary rounding mode to the low bits of base plus displacement",
    "SRNMT": "sets the decimal rounding mode to the low bits of base plus displacement",
    "PFPO": "converts between floating-point formats, as `$r0l` directs",
}
