"""Scalar arithmetic, which runs once for the whole wave."""

_NONZERO = "; SCC is set if the result is not zero"
_SAVES = "saves EXEC in sdst, then sets EXEC to"
_ANY_LANE = "; SCC is set if any lane stays active"

FAMILIES = {
    r"S_MOV_<bits>(_IMM_PSEUDO)?": "copies the {bits}-bit src0 to the scalar register sdst",
    r"S_MOVK_I32": "sign-extends the 16-bit constant simm16 and moves it to sdst",
    r"S_CMOV_<bits>": "copies the {bits}-bit src0 to sdst if SCC is set, and otherwise leaves sdst as it is",
    r"S_CMOVK_I32": (
        "moves the sign-extended simm16 to sdst if SCC is set, and otherwise leaves sdst as it is"
    ),
    r"S_CSELECT_<bits>": "selects the {bits}-bit src0 if SCC is set, otherwise src1",
    r"S_ADD_U32": "adds the unsigned 32-bit integers src0 and src1; SCC gets the carry out",
    r"S_ADD_I32": "adds the signed 32-bit integers src0 and src1; SCC is set on overflow",
    r"S_ADDC_U32": "adds the 32-bit src0, src1 and the carry in SCC; SCC gets the carry out",
    r"S_SUB_U32": "subtracts the unsigned 32-bit src1 from src0; SCC gets the borrow",
    r"S_SUB_I32": "subtracts the signed 32-bit src1 from src0; SCC is set on overflow",
    r"S_SUBB_U32": "subtracts the 32-bit src1 and the borrow in SCC from src0; SCC gets the borrow",
    r"S_ADD_U64(_PSEUDO)?": "adds the 64-bit integers src0 and src1",
    r"S_SUB_U64(_PSEUDO)?": "subtracts the 64-bit integer src1 from src0",
    r"S_ADD_CO_PSEUDO": "adds the 32-bit src0, src1 and the carry in scc_in; scc_out gets the carry out",
    r"S_SUB_CO_PSEUDO": (
        "subtracts the 32-bit src1 and the borrow in scc_in from src0; scc_out gets the borrow"
    ),
    r"S_UADDO_PSEUDO": "adds the unsigned 32-bit integers src0 and src1; scc_out gets the carry out",
    r"S_USUBO_PSEUDO": "subtracts the unsigned 32-bit src1 from src0; scc_out gets the borrow",
    r"S_ADDK_I32": "adds the sign-extended 16-bit constant simm16 to sdst; SCC is set on signed overflow",
    r"S_MULK_I32": "multiplies sdst by the sign-extended 16-bit constant simm16, keeping the low 32 bits",
    r"S_MUL_<bits>": "multiplies the {bits}-bit integers src0 and src1, keeping the low {bits} bits",
    r"S_MUL_HI_<integer>": "multiplies the {integer}s src0 and src1, keeping the high 32 bits of the product",
    r"S_MUL_I64_I32_PSEUDO": "multiplies src0 and src1, both sign-extended from 32 bits, giving all 64 bits",
    r"S_MUL_U64_U32_PSEUDO": "multiplies src0 and src1, both zero-extended from 32 bits, giving all 64 bits",
    r"S_LSHL(?P<size>[1-4])_ADD_U32": (
        "shifts the 32-bit src0 left by {size} and adds src1; SCC is set on unsigned overflow"
    ),
    r"S_ABS_I32": f"takes the absolute value of the signed 32-bit integer src0{_NONZERO}",
    r"S_ABSDIFF_I32": f"takes the absolute difference of the signed 32-bit integers src0 and src1{_NONZERO}",
    r"S_<extreme>_<integer>": (
        "takes the {extreme} of the {integer}s src0 and src1; SCC tells whether src0 was chosen"
    ),
    r"S_<logic>_<bits>": f"takes the bitwise {{logic}} of the {{bits}}-bit src0 and src1{_NONZERO}",
    r"S_<logic>N2_<bits>": (
        f"takes the bitwise {{logic}} of the {{bits}}-bit src0 and the complement (NOT) of src1{_NONZERO}"
    ),
    r"S_NOT_<bits>": f"inverts every bit of the {{bits}}-bit src0 (bitwise NOT){_NONZERO}",
    r"S_<logic>_SAVEEXEC_<bits>": f"{_SAVES} the {{logic}} of the {{bits}}-bit mask src0 and EXEC{_ANY_LANE}",
    r"S_<logic>N1_SAVEEXEC_<bits>": f"{_SAVES} (NOT src0) {{logic}} EXEC, in {{bits}} bits{_ANY_LANE}",
    r"S_<logic>N2_SAVEEXEC_<bits>": f"{_SAVES} src0 {{logic}} (NOT EXEC), in {{bits}} bits{_ANY_LANE}",
    r"S_ANDN1_WREXEC_<bits>": f"sets both EXEC and sdst to (NOT src0) AND EXEC, in {{bits}} bits{_ANY_LANE}",
    r"S_ANDN2_WREXEC_<bits>": f"sets both EXEC and sdst to src0 AND (NOT EXEC), in {{bits}} bits{_ANY_LANE}",
    r"S_LSHL_<bits>": f"shifts the {{bits}}-bit src0 left by src1{_NONZERO}",
    r"S_LSHR_<bits>": f"shifts the {{bits}}-bit src0 right by src1, filling with zeros (logical){_NONZERO}",
    r"S_ASHR_<bits>": (
        f"shifts the {{bits}}-bit src0 right by src1, filling with its sign (arithmetic){_NONZERO}"
    ),
    r"S_BFM_<bits>": "makes a {bits}-bit mask of src0 ones, shifted left by src1",
    r"S_BFE_U(32|64)": (
        "extracts a bit field of src0 and zero-extends it; src1 has the offset in its low bits and the width"
        f" in bits 16 to 22{_NONZERO}"
    ),
    r"S_BFE_I(32|64)": (
        "extracts a bit field of src0 and sign-extends it; src1 has the offset in its low bits and the width"
        f" in bits 16 to 22{_NONZERO}"
    ),
    r"S_BREV_<bits>": "reverses the order of the {bits} bits of src0",
    r"S_BCNT<bit>_I32_<bits>": f"counts the {{bit}} bits of the {{bits}}-bit src0{_NONZERO}",
    r"S_FF<bit>_I32_<bits>": (
        "finds the position of the lowest (first) {bit} bit of the {bits}-bit src0, or gives -1 if there is"
        " none"
    ),
    r"S_FLBIT_I32_(?=B)<bits>": "counts the leading zeros of the {bits}-bit src0, or gives -1 if it is 0",
    r"S_FLBIT_I32(_I64)?": "counts the leading bits of src0 that equal its sign, or gives -1 if all do",
    r"S_SEXT_I32_I(?P<size>8|16)": "sign-extends the low {size} bits of src0 to 32 bits",
    r"S_BITSET0_<bits>": "clears bit number src0 of the {bits}-bit sdst",
    r"S_BITSET1_<bits>": "sets bit number src0 of the {bits}-bit sdst",
    r"S_BITCMP<bit>_<bits>": (
        "tests bit number src1 of the {bits}-bit src0, and sets SCC to whether it is {bit}"
    ),
    r"S_BITREPLICATE_B64_B32": "doubles each bit of the 32-bit src0, giving 64 bits",
    r"S_WQM_<bits>": (
        f"widens the {{bits}}-bit lane mask src0 to whole quads: each group of four bits is set if any of it"
        f" is{_NONZERO}"
    ),
    r"S_QUADMASK_<bits>": (
        f"reduces each group of four bits of the {{bits}}-bit src0 to one bit, set if any of them"
        f" is{_NONZERO}"
    ),
    r"S_PACK_<half><upper>_B32_B16": (
        "packs the {half} 16 bits of src0 into the low half of the result, and the {upper} 16 bits of src1"
        " into the high half"
    ),
    r"S_MOVRELS_<bits>": "copies {bits} bits to sdst from the SGPR that is M0 places after src0",
    r"S_MOVRELD_<bits>": "copies the {bits}-bit src0 to the SGPR that is M0 places after sdst",
    r"S_MOVRELSD_2_B32": (
        "copies an SGPR to another, with src0 offset by the low half of M0 and sdst by the high half"
    ),
    r"S_CMP_<relation>_<integer>": "compares {integer}s, and sets SCC to whether src0 is {relation} src1",
    r"S_CMP_<test>_<float>": "compares {float}s, and sets SCC to whether {test}",
    r"S_CMPK_<relation>_I32": (
        "compares signed 32-bit integers, and sets SCC to whether sdst is {relation} the sign-extended simm16"
    ),
    r"S_CMPK_<relation>_U32": (
        "compares unsigned 32-bit integers, and sets SCC to whether sdst is {relation} the zero-extended"
        " simm16"
    ),
    r"S_CVT_HI_F32_F16": "converts the 16-bit float in the high half of src0 to a 32-bit float",
    r"S_INVERSE_BALLOT_<bits>": "turns the uniform {bits}-bit mask into a boolean for each lane",
    r"S_INDIRECT_REG_WRITE_MOVREL_<bits>_V\d+": (
        "writes val to the {bits}-bit element of the SGPR tuple vsrc that is M0 registers after subreg"
    ),
}
