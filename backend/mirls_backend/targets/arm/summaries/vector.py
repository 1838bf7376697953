"""The other instructions of VFP and NEON."""

from mirls_backend.facets.arm_prose import Words
from mirls_backend.targets.arm.summaries.words import WORDS

_STEPS = "; post-index: the base is then advanced by %s and written back"
VECTOR_WORDS: Words = {
    **WORDS,
    "register": {"d": "64-bit", "q": "128-bit"},
    "short": {"f": "single-precision", "h": "half-precision"},
    "size": {"H": "16", "L": "32"},
    "by": {"Z": "toward zero", "R": "by the current rounding mode"},
    "selected": {"EQ": "equal", "GE": "greater or equal", "GT": "greater", "VS": "overflow (unordered)"},
    "pairwise": {"ADD": "the sum", "MAX": "the maximum", "MIN": "the minimum"},
    "typed": {
        **{
            f"{letter}{bits}": f"{kind}{bits}-bit"
            for letter, kind in (("s", "signed "), ("u", "unsigned "), ("i", ""))
            for bits in (8, 16, 32)
        },
        **{"f": "single-precision", "h": "half-precision"},
    },
    "advance": {
        "wb_fixed": _STEPS % "the size of the transfer",
        "WB_fixed": _STEPS % "the size of the transfer",
        **dict.fromkeys(("wb_register", "WB_register", "_UPD"), _STEPS % "`increment`"),
        "": "",
    },
    "piece": {
        **dict.fromkeys(("odd", "Odd", "HighT", "HighQ"), " (the second of the two steps)"),
        **dict.fromkeys(("Even", "LowT", "LowQ"), " (the first of the two steps)"),
        **dict.fromkeys(("T", "Q", "x2", ""), ""),
    },
    "indexed": {"I": "the group `lane` of {m}", "": "the same group of {m}"},
    "element": {"I": "lane `lane` of {m:by}", "": "those of {m:by}"},
    "hash": {"C": "choose", "P": "parity", "M": "majority"},
}

_LIST = " | updated_base = base registers"
_FLAGS = "and sets the floating-point flags in FPSCR<signal>"
_COMPLEX = "treats each pair of floating-point lanes as a complex number, and"
_BOTH = " | result:=Vd second_result:=Vm = Vd:n Vm:m"
_STRUCTURE = "[bdq]<bits><piece>(?:Pseudo)?<advance>"

FAMILIES = {
    "FCONST<f>": "moves an immediate <f> floating-point constant into a register",
    "VMOV<f>": "copies the <f> floating-point register {m}",
    "VMOV<f>cc": "if `condition` holds, moves the <f> float {m:true} to the result; "
    "otherwise keeps {n:otherwise}",
    "VMOV[SH]R": "moves the bits of the general register {t:source} to a floating-point register",
    "VMOVR[SH]": "moves the bits of the floating-point register {n} to a general register",
    "VMOVDRR": "joins the general registers `Rt` (low) and `Rt2` (high) in a 64-bit floating-point register "
    "| Rt:dLo Rt2:dHi",
    "VMOVRRD": "moves the low and high words of the 64-bit {m} to two general registers",
    "VMOVRRS": "moves two consecutive single-precision registers, {n} and {m}, to two general registers",
    "VMOVSRR": "moves the general registers {n} and {m} to two consecutive single-precision registers",
    "VMOV[DQ]0": "sets a vector register to zero",
    "VINSH": "inserts the low half of {m} as the high half of {d}",
    "VCMP<signal><f>": f"compares the <f> floats {{d:left}} and {{m:right}}, {_FLAGS}",
    "VCMP<signal>Z<f>": f"compares the <f> float {{d:left}} with zero, {_FLAGS}",
    "FMSTAT": "copies the flags of a floating-point comparison from FPSCR to the condition flags",
    "VSEL<selected><f>": "selects the <f> float {n:true} if the flags say <selected>, otherwise {m:false}",
    "VCVT<rounding><signed><f>": "converts the <f> float {m} to a 32-bit <signed> integer, "
    "rounding <rounding>",
    "VTO<signed>I<by><f>": "converts the <f> float {m} to a 32-bit <signed> integer, rounding <by>",
    "V<signed>ITO<f>": "converts the 32-bit <signed> integer in {m} to a <f> float",
    "VTO<signed><size><f>": "converts the <f> float {n} to a <signed> fixed-point number of <size> bits, "
    "rounding toward zero",
    "V<signed><size>TO<f>": "converts the <signed> fixed-point number of <size> bits in {n} to a <f> float",
    "VCVTDS": "converts {m} from single to double precision",
    "VCVTSD": "converts {m} from double to single precision",
    "VCVT<half>H<f>": "converts the half-precision float in the <half> half of {m} to a <f> float",
    "VCVT<half><f>H": "converts the <f> float {m} to half precision, into the <half> half of {d}",
    "BF16_VCVT<half>": "converts the single-precision float {m} to bfloat16, into the <half> half of {d}",
    "VJCVT": "converts the double {m} to a signed 32-bit integer as JavaScript does, toward zero and modulo "
    "2^32",
    "VMRS": "reads FPSCR, the floating-point status and control register",
    "VMSR": "writes {t:value} to FPSCR, the floating-point status and control register",
    r"VMRS_\w+": "reads the floating-point or vector system register that its name gives | register:source",
    r"VMSR_\w+": "writes {t:value} to the floating-point or vector system register that its name gives",
    "VLDR<f>": "loads a <f> floating-point register from the base plus or minus a scaled offset",
    "VSTR<f>": "stores the <f> floating-point register {d:t} at the base plus or minus a scaled offset",
    r"VLDR_\w+": "loads the floating-point or vector system register that its name gives",
    r"VSTR_\w+": "stores the floating-point or vector system register that its name gives | register:t",
    "(VLDM[DS]|FLDMX)<run><updating>": "loads multiple floating-point registers, the list `registers`, "
    f"<run><updating>{_LIST}",
    "(VSTM[DS]|FSTMX)<run><updating>": "stores multiple floating-point registers, the list `registers`, "
    f"<run><updating>{_LIST}",
    "VLDMQIA|MQQ(QQ)?PRLoad": "loads whole vector registers from the base | base",
    "VSTMQIA|MQQ(QQ)?PRStore": "stores the whole of `Qd` at the base | Qd:t base",
    "MQPRCopy": "copies the 128-bit vector {m}",
    "VLSTM(_T2)?": "saves the secure floating-point state at the base, lazily | base registers",
    "VLLDM(_T2)?": "restores the secure floating-point state from the base | base registers",
    "VSCCLRM[DS]": "zeroes the floating-point `registers` and VPR, before non-secure code runs | registers",
    f"VLD1{_STRUCTURE}": "loads consecutive <bits>-bit elements from the base into vector "
    "registers<piece><advance>",
    f"VST1{_STRUCTURE}": "stores the <bits>-bit elements of vector registers at the base<piece><advance>",
    f"VLD<number>{_STRUCTURE}": "loads structures of <number> <bits>-bit elements from the base, "
    "and deinterleaves them into vector registers<piece><advance>",
    f"VST<number>{_STRUCTURE}": "interleaves the <bits>-bit elements of vector registers, "
    "and stores them as structures of <number> at the base<piece><advance>",
    f"VLD<number>DUP{_STRUCTURE}": "loads a structure of <number> <bits>-bit element(s) from the base, "
    "and replicates each into all lanes of a vector<piece><advance>",
    f"VLD<number>LN{_STRUCTURE}": "loads the <bits>-bit lane `lane` of <number> vector(s) from the base, "
    "and keeps the other lanes<advance>",
    f"VST<number>LN{_STRUCTURE}": "stores the <bits>-bit lane `lane` of <number> vector(s) at the "
    "base<advance>",
    r"VMOVv\df32|MVE_VMOVimmf32": "moves an immediate floating-point constant into each 32-bit lane of a "
    "vector",
    r"(VMOVv\d+|MVE_VMOVimm)i<bits>": "moves the immediate `encoded constant` into each <bits>-bit lane of a "
    "vector",
    r"(VMVNv\d+|MVE_VMVNimm)i<bits>": "moves the inverse (bitwise NOT) of `encoded constant` into each "
    "<bits>-bit lane of a vector",
    r"(VORRiv\d+|MVE_VORRimm)i<bits>": "sets the bits of `encoded constant` (bitwise OR) in each <bits>-bit "
    "lane of {n}",
    r"(VBICiv\d+|MVE_VBICimm)i<bits>": "clears the bits of `encoded constant` (AND NOT) in each <bits>-bit "
    "lane of {n}",
    r"VMOVL<sign>v\di<bits>": "<sign.1> each lane of {m} to <bits> bits (widening)",
    "(MVE_)?VDUP<bits>[dq]?": "duplicates (splats) the general register {t:source} into each <bits>-bit lane",
    "VDUPLN<bits>[dq]": "duplicates (splats) the <bits>-bit lane `lane` of {m} into every lane",
    "(VGETLN|MVE_VMOV_from_lane_)i?32": "moves (extracts) the 32-bit lane `lane` of {n} to a general "
    "register",
    "(VGETLN|MVE_VMOV_from_lane_)<sign><bits>": "moves (extracts) the <bits>-bit lane `lane` of {n} to a "
    "general register, and <sign.1> it",
    "(VSETLNi|MVE_VMOV_to_lane_)<bits>": "inserts the general register {t:source} as the <bits>-bit lane "
    "`lane` of {d}, and keeps the other lanes",
    "VEXT<register><bits>": "extracts a <register> vector from the concatenation of {n} and then {m}, "
    "starting at the <bits>-bit lane `lane`",
    "(MVE_)?VREV<bits>[dq_]<bits2>": "reverses the order of the <bits2>-bit lanes within each <bits> bits of "
    "{m}",
    "VSWP[dq]": f"swaps the vectors `Vd` and `Vm`{_BOTH}",
    "VTRN[dq]<bits>": f"transposes: swaps the odd <bits>-bit lanes of `Vd` with the even ones of `Vm`{_BOTH}",
    "VZIP[dq]<bits>": "interleaves the <bits>-bit lanes of `Vd` and `Vm`, giving the low half and then the "
    f"high half{_BOTH}",
    "VUZP[dq]<bits>": "deinterleaves the <bits>-bit lanes of `Vd` and `Vm`, giving the even and then the "
    f"odd ones{_BOTH}",
    "VTBL<number>(Pseudo)?": "looks up each byte of {m:indices} in the table {n:table} of <number> "
    "register(s); an index out of range gives zero",
    "VTBX<number>(Pseudo)?": "looks up each byte of {m:indices} in the table {n:table} of <number> "
    "register(s); an index out of range keeps the byte of {d}",
    "VP<pairwise><typed>": "takes <pairwise> of each pair of adjacent <typed> lanes (pairwise), "
    "of {n} and then of {m}",
    r"VPADDL<sign>v\d+i<bits>": "adds each pair of adjacent <sign> <bits>-bit lanes of {m} (pairwise), "
    "widening the sums",
    r"VPADAL<sign>v\d+i<bits>": "adds each pair of adjacent <sign> <bits>-bit lanes of {m} (pairwise), "
    "and accumulates the widened sums into {d:da}",
    "VMULLp<bits>": "multiplies the <bits>-bit lanes of {n:factor} and {m:by} as polynomials (carry-less), "
    "widening the products",
    "VSHLLi<bits>": "widens each <bits>-bit lane of {m}, and shifts it left by <bits>",
    "VCVT<short>2<sign>[dq]": "converts each <short> lane of {m} to a <sign> integer, rounding toward zero",
    "VCVT<sign>2<short>[dq]": "converts each <sign> integer lane of {m} to a <short> float",
    "VCVT<short>2x<sign>[dq]": "converts each <short> lane of {m} to a <sign> fixed-point number, "
    "rounding toward zero",
    "VCVTx<sign>2<short>[dq]": "converts each <sign> fixed-point lane of {m} to a <short> float",
    "VCVT<short>2<short2>": "converts each lane of {m} from <short> to <short2> floating point",
    "VCVT<rounding>N<signed>[DQ]<short>": "converts each <short> lane of {m} to a <signed> integer, "
    "rounding <rounding>",
    "BF16_VCVT": "converts each single-precision lane of {m} to bfloat16",
    "V<signs>DOT[DQ]<indexed>": "adds to each 32-bit lane of {d:da} the dot product of a group of four bytes "
    "of {n} and <indexed>, <signs>",
    "BF16VDOTS?<indexed>_VDOT[DQ]": "adds to each single-precision lane of {d:da} the dot product of a group "
    "of two bfloat16 values of {n} and <indexed>",
    "V<signs>MMLA": "multiplies the 2x8 byte matrix {n} by the 8x2 matrix {m}, <signs>, "
    "and adds that to the accumulator {d:da}",
    "VMMLA": "multiplies the 2x4 bfloat16 matrix {n} by the 4x2 matrix {m}, and adds that to the accumulator "
    "{d:da}",
    "VBF16MAL<half>Q<element>": "multiplies the <half> bfloat16 of each pair in {n:factor} by <element>, "
    "and adds the products to the single-precision {d:da}",
    "VFM<accumulate>L[DQ]<element>": "multiplies the half-precision lanes of {n:factor} by <element>, "
    "and <accumulate> the products <accumulate.1> its single-precision destination",
    r"(VCADDv\d|MVE_VCADD)f\d+": f"{_COMPLEX} adds {{m}}, turned by `rotation`, to {{n}}",
    r"(VCMLAv\d|MVE_VCMLA)f\d+": f"{_COMPLEX} multiplies {{m:by}}, turned by `rotation`, "
    "by one part of {n:factor}, and adds that to {d:da}",
    r"VCMLAv\w+_indexed": f"{_COMPLEX} multiplies the pair `lane` of {{m:by}}, turned by `rotation`, "
    "by one part of {n:factor}, and adds that to {d:da}",
    "AESE": "does a round of AES encryption on {d:state} with the key {m:round key}",
    "AESD": "does a round of AES decryption on {d:state} with the key {m:round key}",
    "AESMC": "does AES's MixColumns on {m}",
    "AESIMC": "does AES's inverse MixColumns on {m}",
    "SHA1<hash>": "updates the SHA-1 hash {d:state} and {n} with the schedule {m}, for four rounds that use "
    "<hash>",
    "SHA1H": "rotates the lowest lane of {m} left by 30, as SHA-1 does",
    "SHA256H2?": "does part of a SHA-256 hash update of {d:state}, from {n} and the schedule {m}",
    "SHA(1SU0|256SU1)": "does part of the update of SHA's message schedule {d:state}, from {n} and {m}",
    "SHA(1SU1|256SU0)": "does part of the update of SHA's message schedule {d:state}, from {m}",
}
