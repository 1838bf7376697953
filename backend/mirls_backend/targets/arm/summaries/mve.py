"""The instructions of MVE that do more than one operation in each lane, without their `MVE_`."""

from mirls_backend.facets.arm_lanes import ROUNDINGS
from mirls_backend.facets.arm_prose import Words
from mirls_backend.targets.arm.summaries.words import WORDS

MVE_WORDS: Words = {
    **WORDS,
    "unit": {"B": "bytes", "H": "halfwords", "W": "words", "D": "doublewords"},
    "mode": {
        "": ("the base plus an offset", ""),
        "_pre": ("the base plus an offset", "; pre-index: that address is written back to the base"),
        "_post": ("the base", "; post-index: the offset is then added to the base, which is written back"),
        "_rq": ("the base plus a vector of offsets, each scaled by the size of an element", ""),
        "_rq_u": ("the base plus a vector of byte offsets", ""),
        "_qi": ("a vector of addresses plus an offset", ""),
        "_qi_pre": ("a vector of addresses plus an offset", "; those addresses are written back"),
    },
    "written": {"_wb": "; the base is then advanced and written back", "": ""},
    "type": {"s": "signed ", "u": "unsigned ", "i": "", "f": "floating-point "},
    "scalar": {"r": "the scalar {m:right}", "": "those of {m:right}"},
    "toward": {key.lower(): words for key, words in ROUNDINGS.items()},
    "step": {"I": "increasing", "D": "decreasing"},
    "crossed": {"x": ", with each pair of lanes swapped", "X": ", with each pair of lanes swapped", "": ""},
    "products": {"A": "adds all the products", "S": "adds the even products and subtracts the odd ones"},
    "direction": {"L": "left", "R": "right"},
}

_PAIR = " | RdLo RdHi = RLo:low RHi:high"
_WIDE = "the 64-bit value `RHi`:`RLo`"
_DOT = "multiplies the <sign> <bits>-bit lanes of `Qn` and `Qm`<crossed>, and <products>"
_TWICE = "the <rounded>high half of twice the product"

FAMILIES = {
    "VLDR<unit><signed><bits><mode>": "loads <unit> into <bits>-bit lanes from <mode>, "
    "and <signed.1> them if the lanes are wider<mode.1>",
    "VSTR<unit>U?<bits><mode>": "stores the <bits>-bit lanes of {d:t} as <unit> at <mode><mode.1>",
    r"VLD<number>\d_<bits><written>": "does one of the steps that load structures of <number> <bits>-bit "
    "elements from the base, and deinterleave them into the vectors {d}<written>",
    r"VST<number>\d_<bits><written>": "does one of the steps that interleave the <bits>-bit lanes of the "
    "<number> vectors {d:t}, and store them at the base<written>",
    "VCMP<type><bits><scalar>": "compares the <type><bits>-bit lanes of {n:left} with <scalar> by "
    "`condition`, giving a predicate",
    r"VPTv\d+<type><bits><scalar>": "compares the <type><bits>-bit lanes of {n:left} with <scalar> by "
    "`condition`, and predicates up to four following instructions on that, as `mask` says",
    "VPST": "predicates up to four following instructions on VPR, as `mask` says",
    "VPNOT": "inverts the predicate {n}",
    "VPSEL": "selects each byte from {n:true} where the predicate is true, otherwise from {m:false}",
    "VCTP<bits>": "makes a predicate in which the first {n:elements} <bits>-bit lanes are true, "
    "for the tail of a loop",
    "DLSTP_<bits>": "starts a tail-predicated loop over {n:elements} elements of <bits> bits",
    "WLSTP_<bits>": "starts a tail-predicated loop over {n:elements} elements of <bits> bits, "
    "or branches to `target` if there are none",
    "LETP": "ends a tail-predicated loop: counts {n:counter} down by a vector, and branches back to `target` "
    "if any are left",
    "LCTP": "turns tail predication off",
    "MEMCPYLOOPINST": "copies `size` bytes from `source` to `destination`, in a tail-predicated loop "
    "| destination:pointer source:pointer size",
    "MEMSETLOOPINST": "fills `size` bytes at `destination` with `value`, in a tail-predicated loop "
    "| destination:pointer value size",
    "VMOVL<sign><bits><side>": "<sign.1> the <side> <bits>-bit lanes of {m} to twice the width",
    "VSHLL_lw<sign><bits><side>": "<sign.1> the <side> <bits>-bit lanes of {m} to twice the width, "
    "and shifts them left by <bits>",
    "VMOV_q_rr": "inserts `Rt` and `Rt2` as two 32-bit lanes of `Qd` | Qd Rt:source Rt2:source lane "
    "second_lane:lane",
    "VMOV_rr_q": "moves two 32-bit lanes of `Qd` to general registers | Qd:source lane second_lane:lane",
    "VRMULH<sign><bits>": "multiplies the <sign> <bits>-bit lanes of {n:factor} and {m:by}, "
    "and keeps the rounded high halves",
    "VCVTf<bits><sign>..n": "converts each <sign> <bits>-bit integer lane of {m} to floating point",
    "VCVT<sign><bits>f..<toward>": "converts each <bits>-bit floating-point lane of {m} to a <sign> integer, "
    "rounding <toward>",
    "VCVTf<bits><sign>.._fix": "converts each <sign> <bits>-bit fixed-point lane of {m} to floating point",
    "VCVT<sign><bits>f.._fix": "converts each <bits>-bit floating-point lane of {m} to a <sign> fixed-point "
    "number, rounding toward zero",
    "VCVTf32f16<side>": "converts the <side> half-precision lanes of {m} to single precision",
    "VCVTf16f32<side>": "converts the single-precision lanes of {m} to half precision, into the <side> lanes "
    "of {d}",
    "VADDV<sign><bits>no_acc": "reduces across the vector: adds the <sign> <bits>-bit lanes of {m} into a "
    "general register",
    "VADDV<sign><bits>acc": "reduces across the vector: adds the <sign> <bits>-bit lanes of {m} to the "
    "accumulator {d:da}",
    "VADDLV<sign>32no_acc": "reduces across the vector: adds the <sign> 32-bit lanes of {m} into a 64-bit "
    "sum | RdLo RdHi =",
    "VADDLV<sign>32acc": f"reduces across the vector: adds the <sign> 32-bit lanes of `Qm` to {_WIDE}{_PAIR} "
    "Qm:source",
    "VABAV<sign><bits>": "adds the absolute differences of the <sign> <bits>-bit lanes of {n} and {m} to the "
    "accumulator {d:da}",
    "V<extreme>(NM)?V<type><bits>": "reduces across the vector: takes the <extreme> of the <type><bits>-bit "
    "lanes of {m} and of {d:da}",
    "V<extreme>(NM)?AV<type><bits>": "reduces across the vector: takes the <extreme> of the absolute values "
    "of the <type><bits>-bit lanes of {m}, and of {d:da}",
    "V<extreme>As<bits>": "in each <bits>-bit lane, takes the <extreme> of the unsigned {d:da} and the "
    "absolute value of {m}",
    "V<extreme>NMAf<bits>": "in each <bits>-bit floating-point lane, takes the <extreme> of the absolute "
    "values of {d:da} and {m}",
    "VML<products>DAV<crossed><sign><bits>": f"{_DOT} | Qn:factor Qm:by",
    "VML<products>DAVa<crossed><sign><bits>": f"{_DOT}, onto the accumulator `Rda` | Rda Qn:factor Qm:by",
    "VML<products>LDAV<crossed><sign><bits>": f"{_DOT}, in 64 bits | RdLo RdHi = Qn:factor Qm:by",
    "VML<products>LDAVa<crossed><sign><bits>": f"{_DOT}, onto {_WIDE}{_PAIR} Qn:factor Qm:by",
    "VRML<products>LDAVH<crossed><sign><bits>": f"{_DOT}, keeping the rounded top 64 of 72 bits "
    "| RdLo RdHi = Qn:factor Qm:by",
    "VRML<products>LDAVHa<crossed><sign><bits>": f"{_DOT}, rounded to the top 64 of 72 bits, "
    f"onto {_WIDE}{_PAIR} Qn:factor Qm:by",
    "VMLAS_qr_i<bits>": "in each <bits>-bit lane, multiplies {d:factor} by {n:by}, and adds the scalar {m:a}",
    "VFMA_qr_Sf<bits>": "in each <bits>-bit floating-point lane, multiplies {d:factor} by {n:by}, "
    "and adds the scalar {m:a}; it is fused, so it rounds once",
    "VQ<rounded>DMLAH_qrs<bits>": "in each <bits>-bit lane, multiplies {n:factor} by the scalar {m:by}, "
    f"and adds {_TWICE} "
    "to {d:da}, with signed saturation",
    "VQ<rounded>DMLASH_qrs<bits>": "in each <bits>-bit lane, multiplies {d:factor} by {n:by}, "
    f"and adds {_TWICE} "
    "to the scalar {m:a}, with signed saturation",
    "VQ<rounded>DML<accumulate>DH<crossed>s<bits>": "multiplies the <bits>-bit lanes of {n:factor} and "
    "{m:by}<crossed>, <accumulate> each two adjacent products, and puts the <rounded>high half of twice that "
    "in every other lane of {d}, with signed saturation",
    "VCADDi<bits>": "treats each pair of <bits>-bit lanes as a complex number, and adds {m}, "
    "turned by `rotation`, to {n}",
    "VHCADDs<bits>": "treats each pair of signed <bits>-bit lanes as a complex number, adds {m}, "
    "turned by `rotation`, to {n}, and halves that",
    "VCMULf<bits>": "treats each pair of <bits>-bit floating-point lanes as a complex number, "
    "and multiplies {m:by}, turned by `rotation`, by one part of {n:factor}",
    "V<step>DUPu<bits>": "fills the <bits>-bit lanes with the <step> sequence from `Rn` on, by `step`, "
    "and writes its next value back | result:=Qd next:updated = Rn:value step",
    "V<step>WDUPu<bits>": "fills the <bits>-bit lanes with the <step> sequence from `Rn` on, "
    "by `step` and wrapping at `Rm`, and writes its next value back | result:=Qd next:updated = Rn:value "
    "Rm:limit step",
    "VADCI?": "adds `Qn` and `Qm` as 128-bit numbers, with a carry in FPSCR | result:=Qd carry_out:carry = "
    "Qn Qm carry",
    "VSBCI?": "subtracts `Qm` from `Qn` as 128-bit numbers, with a carry in FPSCR "
    "| result:=Qd carry_out:carry = Qn Qm carry",
    "VBRSR<bits>": "in each <bits>-bit lane, reverses the order of as many low bits of {n} as the scalar {m} "
    "says, and clears the others",
    "VSHLC": "shifts the whole of `Qd` left by `distance`, with bits coming in from `Rm` and going out to it "
    "| carry_out:updated result:=Qd = Qd:shifted Rm:value",
    "LSLLi": f"shifts {_WIDE} left by `distance`{_PAIR}",
    "LSRL": f"shifts {_WIDE} right by `distance`, logically{_PAIR}",
    "ASRLi": f"shifts {_WIDE} right by `distance`, arithmetically{_PAIR}",
    "LSLLr": f"shifts {_WIDE} left by `Rm`, or right if that is negative{_PAIR} Rm:amount",
    "ASRLr": f"shifts {_WIDE} right arithmetically by `Rm`, or left if that is negative{_PAIR} Rm:amount",
    "<signed>QSHLL": f"shifts {_WIDE} left by `distance`, with <signed> saturation{_PAIR}",
    "<signed>RSHRL": f"shifts {_WIDE} right by `distance`, <signed> and rounding{_PAIR}",
    "<signed>QRSH<direction>L": f"shifts {_WIDE} <direction> by `Rm`, with rounding and <signed> "
    f"saturation{_PAIR} Rm:amount saturation:bits",
    "<signed>QSHL": "shifts {n:shifted} left by `distance`, with <signed> saturation",
    "<signed>RSHR": "shifts {n:shifted} right by `distance`, <signed> and rounding",
    "<signed>QRSH<direction>": "shifts {n:shifted} <direction> by {m:amount}, with rounding and <signed> "
    "saturation",
}
