"""Integer and scalar floating-point instructions, and branches."""

_IN = ", in <r> bits"
_SELECT = "selects {n:true} if `condition` holds, otherwise"
_IF_NOT = "if `condition` holds, %s and sets the condition flags from that; otherwise sets them to `flags`"
_FIELD = "moves a bit field of {n}, given by `rotation` and `top bit`, in <r> bits"
_BRANCH = "branches to `target` if"
_PRODUCT = "multiplies {n:factor} by {m:by}"
_LONG_PRODUCT = "multiplies the <signed> 32-bit {n:factor} and {m:by} to a 64-bit product (long)"
_FIXED = "a fixed-point number with `fraction bits`"

INTEGER = {
    "ADD<flags><r><rhs>": f"adds <rhs> to {{n}}{_IN}<flags>",
    "SUB<flags><r><rhs>": f"subtracts <rhs.1> from {{n:minuend}}{_IN}<flags>",
    "ADC<flags><r>r": f"adds {{n}}, {{m}} and the carry flag{_IN}<flags>",
    "SBC<flags><r>r": "subtracts {m:subtrahend} and a borrow (1 if the carry flag is clear) from {n:minuend}"
    f"{_IN}<flags>",
    "<logic><flags><r>ri": "takes the bitwise <logic> of {n} and an immediate, "
    f"the `encoded mask`{_IN}<flags>",
    "<logic><flags><r>r<shifted>": "takes the bitwise <logic> of {n} and "
    f"<logic.1>{{m<logic.2>}}<shifted>{_IN}<flags>",
    "BIC<flags><r>r<shifted>": "clears the bits of {n} that are set in {m:inverted}<shifted> (bitwise AND "
    "NOT)"
    f"{_IN}<flags>",
    "MOVZ<r>i": "moves the 16-bit immediate `imm`, shifted left by `shift`, into a <r>-bit register, "
    "and zeroes the other bits",
    "MOVN<r>i": "shifts the 16-bit immediate `imm` left by `shift`, and moves its inverse (bitwise NOT) "
    "into a <r>-bit register",
    "MOVK<r>i": "inserts the 16-bit immediate `imm` at bit `shift` of the <r>-bit {d}, "
    "and keeps the other bits",
    "MOVi32imm": "moves any 32-bit immediate constant into a register",
    "MOVi64imm": "moves any 64-bit immediate constant into a register",
    "CSEL<r>r": f"{_SELECT} {{m:false}}{_IN}",
    "CSINC<r>r": f"{_SELECT} {{m:false}} incremented by 1{_IN}",
    "CSINV<r>r": f"{_SELECT} {{m:false}} inverted (bitwise NOT){_IN}",
    "CSNEG<r>r": f"{_SELECT} {{m:false}} negated{_IN}",
    "CCMP<r>i": _IF_NOT % "compares the <r>-bit {n:left} with the immediate `imm`",
    "CCMP<r>r": _IF_NOT % "compares the <r>-bit {n:left} with {m:right}",
    "CCMN<r>i": _IF_NOT
    % "compares the <r>-bit {n:left} with the negative of the immediate `imm`, by adding,",
    "CCMN<r>r": _IF_NOT % "compares the <r>-bit {n:left} with the negative of {m:right}, by adding,",
    "UBFM<r>ri": f"{_FIELD}, and zeroes the other bits: an unsigned extract or insert, a logical shift "
    "or a zero-extension",
    "SBFM<r>ri": f"{_FIELD}, sign-extends it and zeroes the bits below: a signed extract or insert, "
    "an arithmetic shift right or a sign-extension",
    "BFM<r>ri": f"{_FIELD}, and inserts it into {{d}}, whose other bits are kept",
    "EXTR<r>rri": "extracts <r> bits from the concatenated pair `Rn`:`Rm`, starting at bit `lsb`: "
    "a rotation right if both are the same | Rn:high Rm:low lsb",
    "LSLV<r>r": "shifts {n:shifted} left by the register {m:amount}, modulo <r>",
    "LSRV<r>r": "shifts {n:shifted} right by the register {m:amount}, modulo <r>, logically (filling with "
    "zeros)",
    "ASRV<r>r": "shifts {n:shifted} right by the register {m:amount}, modulo <r>, arithmetically (copying "
    "the sign)",
    "RORV<r>r": "rotates {n:shifted} right by the register {m:amount}, modulo <r>",
    "MADD<r>rrr": f"{_PRODUCT}, and adds {{a}}{_IN}",
    "MSUB<r>rrr": f"{_PRODUCT}, and subtracts the product from {{a:accumulator}}{_IN}",
    "<signed>MADDLrrr": f"{_LONG_PRODUCT}, and adds {{a}}",
    "<signed>MSUBLrrr": f"{_LONG_PRODUCT}, and subtracts that from {{a:accumulator}}",
    "<signed>MULHrr": f"{_PRODUCT}, <signed>, and gives the high 64 bits of the 128-bit product",
    "<signed>DIV<r>r": f"divides {{n:dividend}} by {{m:divisor}}, <signed>{_IN}, rounding toward zero; "
    "a division by zero gives 0",
    "<signed><extreme><r>rr": f"takes the <signed> <extreme> of {{n}} and {{m}}{_IN}",
    "<signed><extreme><r>ri": f"takes the <signed> <extreme> of {{n}} and the immediate `imm`{_IN}",
    "ABS<r>r": "takes the absolute value of the <r>-bit {n}",
    "CLZ<r>r": "counts the leading zero bits of the <r>-bit {n}",
    "CLS<r>r": "counts the leading sign bits of the <r>-bit {n}, not counting the top bit itself",
    "CTZ<r>r": "counts the trailing zero bits of the <r>-bit {n}",
    "CNT<r>r": "counts the bits that are set in the <r>-bit {n} (population count)",
    "RBIT<r>r": "reverses the order of the <r> bits of {n}",
    "REV<r>r": "reverses the order of the bytes of the <r>-bit {n} (byte swap)",
    "REV16<r>r": "reverses the order of the bytes in each 16-bit halfword of the <r>-bit {n}",
    "REV32Xr": "reverses the order of the bytes in each 32-bit word of the 64-bit {n}",
    "CRC32<size>rr": "updates the CRC-32 checksum {n:checksum} with the <size> {m:data}",
    "CRC32C<size>rr": "updates the CRC-32C (Castagnoli) checksum {n:checksum} with the <size> {m:data}",
    "ADR": "computes the PC-relative address of `target`, within 1 MB",
    "ADRP": "computes the PC-relative address of the 4 KB page that holds `target`, within 4 GB",
    "ADDPT_shift": "adds {m}, shifted left, to the pointer {n}, with a check that its top byte survives",
    "SUBPT_shift": "subtracts {m}, shifted left, from the pointer {n}, with a check that its top byte "
    "survives",
    "MADDPT": f"{_PRODUCT}, and adds that to the pointer {{a}}, with a check that its top byte survives",
    "MSUBPT": f"{_PRODUCT}, and subtracts that from the pointer {{a}}, with a check that its top byte "
    "survives",
    "CFINV": "inverts the carry flag",
    "SETF8": "sets the flags N, Z and V as for an 8-bit result in {n}",
    "SETF16": "sets the flags N, Z and V as for a 16-bit result in {n}",
    "RMIF": "rotates `Rn` right by `amount`, and copies its low four bits to the flags that `mask` picks "
    "| Rn:source amount mask",
    "AXFLAG": "converts the flags of a floating-point comparison from Arm's format to the external one",
    "XAFLAG": "converts the flags of a floating-point comparison from the external format to Arm's",
}

FLOATING = {
    "FMOV<f>r": "copies the <f> floating-point register {n}",
    "FMOV<f>i": "moves an immediate <f> floating-point constant into a register",
    "FMOV<f>0": "sets a <f> floating-point register to +0.0",
    "FMOV<r><f>r": "moves the bits of the <r>-bit general register {n} to a <f> floating-point register, "
    "without conversion",
    "FMOV<f><r>r": "moves the bits of the <f> floating-point register {n} to a <r>-bit general register, "
    "without conversion",
    "FMOVXDHighr": "moves the general register {n} to the high 64 bits of a vector register, "
    "whose low half is kept",
    "FMOVDXHighr": "moves the high 64 bits of the vector register {n} to a general register",
    "FCMP<signal><f>rr": "compares the <f> floats {n:left} and {m:right}, and sets the condition "
    "flags<signal>",
    "FCMP<signal><f>ri": "compares the <f> float {n:left} with zero, and sets the condition flags<signal>",
    "FCCMP<signal><f>rr": _IF_NOT % "compares the <f> floats {n:left} and {m:right}" + "<signal>",
    "FCSEL<f>rrr": "selects the <f> float {n:true} if `condition` holds, otherwise {m:false}",
    "F128CSEL": "selects the 128-bit float {n:true} if `condition` holds, otherwise {m:false}",
    "FCVT<f><f2>r": "converts the float {n} from <f2> to <f>",
    "BFCVT": "converts the single-precision float {n} to bfloat16",
    "FCVT<rounding><signed>U<r><f>r": "converts the <f> float {n} to a <r>-bit <signed> integer, "
    "rounding <rounding> and saturating",
    "FCVT<rounding><signed><bits><f>r": "converts the <f> float {n} to a <bits>-bit <signed> integer "
    "in a vector register, rounding <rounding> and saturating",
    "FCVTZ<signed>S<r><f>ri": f"converts the <f> float {{n}} to {_FIXED}, <signed> and of <r> bits, "
    "rounding toward zero",
    "<signed>CVTFU<r><f>ri": "converts the <signed> <r>-bit integer {n} to a <f> float",
    "<signed>CVTFS<r><f>ri": f"converts the <signed> <r>-bit {{n}}, {_FIXED}, to a <f> float",
    "<signed>CVTF<f><bits>r": "converts the <signed> <bits>-bit integer in the vector register {n} to a <f> "
    "float",
    "FJCVTZS": "converts the double {n} to a signed 32-bit integer as JavaScript does, toward zero and "
    "modulo 2^32, and sets Z if that is exact",
}

BRANCHES = {
    "B": "branches unconditionally to `target`",
    "Bcc": f"{_BRANCH} `condition` holds for the flags (a conditional branch)",
    "BCcc": f"{_BRANCH} `condition` holds, with a hint that this conditional branch seldom changes its "
    "direction",
    "BL": "calls `target`, and puts the return address in the link register `$lr`",
    "BLR(NoIP)?": "calls the address in {n:callee} (an indirect call), and puts the return address in "
    "the link register `$lr`",
    "BR": "branches to the address in {n:callee} (an indirect jump)",
    "RET": "returns to the address in {n:callee}",
    "RET_ReallyLR": "returns to the address in the link register `$lr`",
    "CBZ<r>": f"compares with zero, and {_BRANCH} the <r>-bit {{t:tested}} is zero",
    "CBNZ<r>": f"compares with zero, and {_BRANCH} the <r>-bit {{t:tested}} is not zero",
    "TBZ<r>": f"tests a bit of {{t:tested}}, and {_BRANCH} that bit is zero (clear)",
    "TBNZ<r>": f"tests a bit of {{t:tested}}, and {_BRANCH} that bit is not zero (set)",
    "CB<relation><r>rr": f"compares, and {_BRANCH} the <r>-bit {{t:left}} is <relation> {{m:right}}",
    "CB<relation><r>ri": f"compares, and {_BRANCH} the <r>-bit {{t:left}} is <relation> the immediate `imm`",
    "CB<size><relation>Wrr": f"{_BRANCH} the low <size> of {{t:left}} is <relation> that of {{m:right}}",
    "CB<r>Prr": f"compares the <r>-bit {{t:left}} with {{m:right}}, and {_BRANCH} `condition` holds",
    "CB<r>Pri": f"compares the <r>-bit {{t:left}} with the immediate `imm`, and {_BRANCH} `condition` holds",
    "CB<size>AssertExt": f"compares the low <size> of `Rt` with that of `Rm`, and {_BRANCH} `condition` "
    "holds | Rt:left Rm:right target first_extend:known second_extend:known",
    "TCRETURNdi": "makes a tail call of `target`, and so returns | target stack_change",
    r"TCRETURNri\w*": "makes an indirect tail call of the address in `Rn`, and so returns "
    "| Rn:callee stack_change",
    "BLR_BTI": "makes a call that may return twice, as `setjmp` does, and marks its return address as a "
    "target for indirect jumps",
    "BLR_X16": "calls the address in `$x16`",
    "BLR_RVMARKER": "makes a call, and then calls the Objective-C runtime function that takes over its "
    "result",
    "BR_JumpTable": "branches through `jump table` | jump_table",
    "JumpTableDest<entry>": "computes a branch target from the <entry>-bit entry `entry` of the jump table "
    "at `table` | result:=Rd scratch = table entry jump_table",
    "CATCHRET": "returns from a catch funclet, to continue at `target` | target origin:funclet",
    "CLEANUPRET": "returns from a cleanup funclet",
}
