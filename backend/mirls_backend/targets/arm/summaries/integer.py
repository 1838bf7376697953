"""Instructions that compute in the general registers. Thumb's names come here without their `t` or `t2`."""

_PRODUCT = "multiplies {n:factor} by {m:by}"
_LONG = " | RdLo RdHi = Rn:factor Rm:by RLo:low RHi:high"
_HALVES = "multiplies the signed <half> halfword of {n:factor} by the <half2> halfword of {m:by}"
_BY_HALF = (
    "multiplies {n:factor} by the signed <half> halfword of {m:by}, and keeps the top 32 of the 48 bits"
)
_DUAL = "multiplies each signed halfword of %s by that of %s<exchanged>, and %s"
_BORROW = "and a borrow (1 if the carry flag is clear)"
_IF = "if `condition` holds, %s; otherwise keeps {d:otherwise} (a conditional move)"
_SELECT = "selects {n:true} if `condition` holds, otherwise {m:false}"
_SATURATED = ", with signed saturation | Rm:n Rn:m"

FAMILIES = {
    "ADD<flags><op>": "adds <op> to {n}<flags>",
    "SUB<flags><op>": "subtracts <op.1> from {n:minuend}<flags>",
    "ADC<flags><op>": "adds <op> and the carry flag to {n}<flags>",
    "SBC<flags><op>": f"subtracts <op.1> {_BORROW} from {{n:minuend}}<flags>",
    "RSB<flags>": "negates {n}: subtracts it from zero (reverse subtract)<flags>",
    "RSB<flags><op>": "subtracts {n:subtrahend} from <op.2> (reverse subtract)<flags>",
    "RSC<op>": f"subtracts {{n:subtrahend}} {_BORROW} from <op.2> (reverse subtract with carry)",
    "AND<op>": "takes the bitwise AND of {n} and <op>",
    "ORR<op>": "takes the bitwise OR of {n} and <op>",
    "EOR<op>": "takes the bitwise exclusive OR (XOR) of {n} and <op>",
    "ORN<op>": "takes the bitwise OR of {n} and the inverse (NOT) of <op.3>",
    "BIC<op>": "clears the bits of {n} that are set in <op.3> (bitwise AND NOT)",
    "CMP<op>": "compares {n:left} with <op.4> by subtracting, and only sets the condition flags",
    "CMNz?<op>": "compares {n:left} with the negative of <op.4> by adding, and only sets the condition flags",
    "TST<op>": "tests bits: takes the bitwise AND of {n} and <op>, and only sets the condition flags",
    "TEQ<op>": "tests for equality: takes the exclusive OR (XOR) of {n} and <op>, "
    "and only sets the condition flags",
    "MOVCCr_pseudo": "selects `true` if `condition` holds, otherwise `false` | false true",
    "MOVCC<op>": _IF % "moves <op.5> to the result",
    "MVNCCi": _IF % "moves the inverse (bitwise NOT) of the immediate `imm` to the result",
    "MOVCC<shift>": _IF % "<shift> {m:shifted} <shift.1> by `distance`",
    "MOV<flags><op>": "moves (copies) <op.5> to a register<flags>",
    "MVN<op>": "moves the inverse (bitwise NOT) of <op.5> to a register",
    "MOVTi16": "inserts the 16-bit immediate `imm` as the top half of {d}, and keeps the bottom half",
    "MOVi16_ga_pcrel": "moves the low 16 bits of the distance from `label` to `symbol` to a register "
    "| symbol label",
    "MOVTi16_ga_pcrel": "inserts the high 16 bits of the distance from `label` to `symbol` as the top half "
    "of `Rd` | Rd symbol label",
    "<shift>Sri": "<shift> {n:shifted} <shift.1> by the immediate `imm`, and sets the condition flags",
    "<shift>ri": "<shift> {m:shifted} <shift.1> by the immediate `distance`",
    "<shift>(rr)?": "<shift> {n:shifted} <shift.1> by the low byte of the register {m:amount}",
    "<shift>s1": "<shift> {m:shifted} <shift.1> by 1, and sets the condition flags, with the lost bit as the "
    "carry",
    "RRX": "rotates {m:shifted} right by 1 through the carry flag",
    "ABS": "takes the absolute value of {m}",
    "MUL(v5)?": f"{_PRODUCT}, and keeps the low 32 bits",
    "MLA(v5)?": f"{_PRODUCT}, and adds {{a}} (multiply-accumulate)",
    "MLS": f"{_PRODUCT}, and subtracts the product from {{a:accumulator}}",
    "<signed>MULL(v5)?": f"multiplies the <signed> `Rn` and `Rm` to a 64-bit product (long){_LONG}",
    "<signed>MLAL(v5)?": "multiplies the <signed> `Rn` and `Rm` to a 64-bit product (long), "
    "and adds it to the "
    f"accumulator `RHi`:`RLo`{_LONG}",
    "UMAAL": "multiplies the unsigned `Rn` and `Rm` to a 64-bit product (long), and adds both `RLo` and "
    "`RHi` | RdLo RdHi = Rn:factor Rm:by RLo:a RHi:a",
    "SMUL<half><half2>": _HALVES,
    "SMLA<half><half2>": f"{_HALVES}, and adds {{a}}",
    "SMLAL<half><half2>": "multiplies the signed <half> halfword of `Rn` by the <half2> halfword of `Rm`, "
    "and adds that "
    f"to the 64-bit accumulator `RHi`:`RLo`{_LONG}",
    "SMULW<half>": _BY_HALF,
    "SMLAW<half>": f"{_BY_HALF}, to which it adds {{a}}",
    "SMMUL<rounded>": f"{_PRODUCT}, signed, and keeps the <rounded>high 32 bits",
    "SMMLA<rounded>": f"{_PRODUCT}, signed, and adds the <rounded>high 32 bits to {{a}}",
    "SMMLS<rounded>": f"{_PRODUCT}, signed, subtracts that from {{a:accumulator}} shifted left by 32, "
    "and keeps the <rounded>high 32 bits",
    "SMU<dual>D<exchanged>": _DUAL % ("{n:factor}", "{m:by}", "<dual>"),
    "SML<dual>D<exchanged>": _DUAL % ("{n:factor}", "{m:by}", "<dual>") + "; then it adds {a}",
    "SML<dual>LD<exchanged>": _DUAL % ("`Rn`", "`Rm`", "<dual>")
    + f"; then it adds the 64-bit `RHi`:`RLo`{_LONG}",
    "<signed>DIV": "divides {n:dividend} by {m:divisor}, <signed>, rounding toward zero",
    "QADD": f"adds `Rm` and `Rn`{_SATURATED}",
    "QSUB": f"subtracts `Rn` from `Rm`{_SATURATED}",
    "QDADD": f"adds twice `Rn` to `Rm`{_SATURATED}",
    "QDSUB": f"subtracts twice `Rn` from `Rm`{_SATURATED}",
    "<parallel>ADD<packed>": "adds the <packed> of {n} and {m} in parallel, <parallel><parallel.1>",
    "<parallel>SUB<packed>": "subtracts the <packed> of {m:subtrahend} from those of {n:minuend} in "
    "parallel, <parallel><parallel.1>",
    "<parallel>ASX": "swaps the halfwords of {m}, then adds the top one to that of {n} and subtracts the "
    "bottom one, <parallel><parallel.1>",
    "<parallel>SAX": "swaps the halfwords of {m}, then subtracts the top one from that of {n} and adds the "
    "bottom one, <parallel><parallel.1>",
    "USAD8": "sums the absolute differences of the four unsigned bytes of {n} and {m}",
    "USADA8": "sums the absolute differences of the four unsigned bytes of {n} and {m}, and adds {a}",
    "SEL": "selects each byte from {n} if its GE flag is set, otherwise from {m}",
    "<signed>SAT": "saturates {n}, shifted by `shift`, to the <signed> range of a number of bits",
    "<signed>SAT16": "saturates each halfword of {n} to the <signed> range of a number of bits",
    "<signed>XT<part>": "<signed.1> <part> of {m}",
    "<signed>XTA<part>": "<signed.1> <part> of {m}, after `rotation`, and adds that to {n}",
    "<signed>BFX": "extracts the bit field of {n} that starts at `lowest bit`, and <signed.1> it",
    "BFC": "clears a bit field of {d}, and keeps the other bits",
    "BFI": "inserts the low bits of {n:source} as a bit field of {d}, and keeps the other bits",
    "PKHBT": "packs the bottom halfword of {n} with the top halfword of {m}, shifted left by `distance`",
    "PKHTB": "packs the top halfword of {n} with the bottom halfword of {m}, shifted right arithmetically by "
    "`distance`",
    "CLZ": "counts the leading zero bits of {m}",
    "RBIT": "reverses the order of the 32 bits of {m}",
    "REV": "reverses the order of the bytes of {m} (byte swap)",
    "REV16": "reverses the order of the bytes in each halfword of {m}",
    "REVSH": "reverses the order of the bytes in the low halfword of {m}, and sign-extends it",
    "CRC32<size>": "updates the CRC-32 checksum {n:checksum} with the <size> {m:data}",
    "CRC32C<size>": "updates the CRC-32C (Castagnoli) checksum {n:checksum} with the <size> {m:data}",
    "CSEL": _SELECT,
    "CSINC": f"{_SELECT} incremented by 1",
    "CSINV": f"{_SELECT} inverted (bitwise NOT)",
    "CSNEG": f"{_SELECT} negated",
    "ADR|LEApcrel(JT)?": "computes the PC-relative address of `target` | target",
    "ADDframe": "computes the address of the stack slot `slot` plus `offset` | slot:pointer offset",
    "PICADD": "adds the PC at `label` to `Rn` | Rn:source label",
    "(MOV|LDRLIT)_ga_(abs|pcrel)": "puts the address of `symbol` in a register | symbol",
    "(MOV|LDRLIT)_ga_pcrel_ldr": "loads the address of `symbol` through its pointer or GOT entry | symbol",
}
