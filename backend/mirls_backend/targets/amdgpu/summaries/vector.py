"""Vector arithmetic, as one lane sees it. Scalar floating point has the same names after its prefix."""

_FUSED = "as a fused multiply-add that rounds once"
_UNFUSED = "rounding the product and then the sum"
_MIXED = "with each source a {other} or a 32-bit float"
_NC = "(_NC|_CO)?"

FAMILIES = {
    r"V_MOV_<bits>(_PSEUDO|_DPP_PSEUDO)?": "copies the {bits}-bit src0 to vdst",
    r"AV_MOV_<bits>_IMM_PSEUDO": "moves a {bits}-bit constant to a VGPR or an AGPR",
    r"V_ACCVGPR_READ_B32": "copies the accumulation register (AGPR) src0 to a VGPR",
    r"V_ACCVGPR_WRITE_B32": "copies src0 to an accumulation register (AGPR)",
    r"V_ACCVGPR_MOV_B32": "copies one accumulation register (AGPR) to another",
    r"V_SWAP_<bits>": "swaps the contents of two {bits}-bit vector registers",
    r"V_SWAPREL_B32": "swaps two VGPRs, whose numbers are offset by the two halves of M0",
    r"V_MOVRELS_B32": "copies to vdst the VGPR that is M0 places after src0",
    r"V_MOVRELD_B32": "copies src0 to the VGPR that is M0 places after vdst",
    r"V_MOVRELSD_B32": "copies the VGPR that is M0 places after src0 to the one M0 places after vdst",
    r"V_MOVRELSD_2_B32": (
        "copies a VGPR to another, with src0 offset by the low half of M0 and vdst by the high half"
    ),
    r"V_CNDMASK_<bits>(_PSEUDO)?": (
        "selects the {bits}-bit src1 if the lane's bit of the mask {mask} is set, otherwise src0"
    ),
    r"V_ADD_<float>": "adds the {float}s src0 and src1",
    r"V_SUB_<float>": "subtracts the {float} src1 from src0",
    r"V_SUBREV_<float>": "subtracts the {float} src0 from src1, the reverse of the usual order",
    r"V_MUL<legacy>_<float>": "multiplies the {float}s src0 and src1{legacy}",
    r"V_MULLIT_F32": (
        "multiplies the 32-bit floats src0 and src1 for lighting, with special cases that depend on src1 and"
        " src2"
    ),
    r"V_FMA_LEGACY_F16": f"computes src0 * src1 + src2 on 16-bit floats, {_FUSED}",
    r"V_MAD_LEGACY_F16": f"multiplies and adds 16-bit floats as src0 * src1 + src2, {_UNFUSED}",
    r"V_FMA<legacy>_<float>": f"computes src0 * src1 + src2 on {{float}}s, {_FUSED}{{legacy}}",
    r"V_FMAC<legacy>_<float>": f"accumulates src0 * src1 into {{result}}, on {{float}}s, {_FUSED}{{legacy}}",
    r"V_FMAAK_<float>": f"computes src0 * src1 + the constant imm on {{float}}s, {_FUSED}",
    r"V_FMAMK_<float>": f"computes src0 * the constant imm + src1 on {{float}}s, {_FUSED}",
    r"V_MAD<legacy>_<float>": f"multiplies and adds {{float}}s as src0 * src1 + src2, {_UNFUSED}{{legacy}}",
    r"V_MAC<legacy>_<float>": (
        f"multiplies the {{float}}s src0 and src1 and adds the product to vdst, {_UNFUSED}{{legacy}}"
    ),
    r"V_MADAK_<float>": f"multiplies and adds {{float}}s as src0 * src1 + the constant imm, {_UNFUSED}",
    r"V_MADMK_<float>": f"multiplies and adds {{float}}s as src0 * the constant imm + src1, {_UNFUSED}",
    r"V_FMA_MIX_F32": (
        f"computes the 32-bit float src0 * src1 + src2, {_FUSED}, with each source a 16-bit or a 32-bit float"
    ),
    r"V_MAD_MIX_F32": (
        "multiplies and adds as src0 * src1 + src2, giving a 32-bit float, with each source a 16-bit or a"
        " 32-bit float"
    ),
    r"V_FMA_MIX_F32_<other>": f"computes the 32-bit float src0 * src1 + src2, {_FUSED}, {_MIXED}",
    r"V_FMA_MIX_<other>": (
        f"computes src0 * src1 + src2 as a fused multiply-add, {_MIXED}, and gives a {{other}}"
    ),
    r"V_FMA_MIX<half>_<other>": (
        f"computes src0 * src1 + src2 as a fused multiply-add, {_MIXED}, and writes a {{other}} to the"
        f" {{half}} half of vdst"
    ),
    r"V_MAD_MIX<half>_<other>": (
        f"multiplies and adds as src0 * src1 + src2, {_MIXED}, and writes a {{other}} to the {{half}} half of"
        " vdst"
    ),
    r"V_ADD(C|C_CO|_CO_CI)_U32": "adds the 32-bit src0, src1 and the carry in {mask}{carry}",
    r"V_SUB(B|B_CO|_CO_CI)_U32": "subtracts the 32-bit src1 and the borrow in {mask} from src0{borrow}",
    r"V_SUB(BREV|BREV_CO|REV_CO_CI)_U32": (
        "subtracts the 32-bit src0 and the borrow in {mask} from src1{borrow}"
    ),
    r"V_ADD_U64_PSEUDO": "adds the 64-bit integers src0 and src1",
    r"V_SUB_U64_PSEUDO": "subtracts the 64-bit integer src1 from src0",
    rf"V_ADD{_NC}_<integer>": "adds the {integer}s src0 and src1{carry}",
    rf"V_SUB{_NC}_<integer>": "subtracts the {integer} src1 from src0{borrow}",
    rf"V_SUBREV{_NC}_<integer>": (
        "subtracts the {integer} src0 from src1, the reverse of the usual order{borrow}"
    ),
    r"V_ADD3_U32": "adds the three 32-bit integers src0, src1 and src2",
    r"V_ADD_<extreme>_<integer>": (
        "adds the {integer}s src0 and src1, and takes the {extreme} of the sum and src2"
    ),
    r"V_ADD_LSHL_U32": "adds the 32-bit integers src0 and src1, and shifts the sum left by src2",
    r"V_LSHL_ADD_<bits>": "shifts the {bits}-bit src0 left by src1, and adds src2",
    r"V_LSHL_OR_B32": "shifts the 32-bit src0 left by src1, and ORs the result with src2",
    r"V_XAD_U32": "XORs the 32-bit src0 with src1, and adds src2",
    r"V_MUL(_LO)?_<bits>": (
        "multiplies the {bits}-bit integers src0 and src1, keeping the low {bits} bits of the product"
    ),
    r"V_MUL_HI_<integer>": "multiplies the {integer}s src0 and src1, keeping the high 32 bits of the product",
    r"V_MUL_[IU]32_<integer>": (
        "multiplies src0 and src1 as {integer}s, keeping the low 32 bits of the product"
    ),
    r"V_MUL_HI_[IU]32_<integer>": (
        "multiplies src0 and src1 as {integer}s, keeping the high bits of the product, from bit 32 up"
    ),
    r"V_MAD(_LEGACY)?_<integer>": "multiplies the {integer}s src0 and src1, and adds src2",
    rf"V_MAD{_NC}_<bits>_<integer>": (
        "multiplies src0 and src1 as {integer}s, and adds the {bits}-bit src2{carry}"
    ),
    r"V_<extreme>_LEGACY_F32": (
        "takes the {extreme} of the 32-bit floats src0 and src1, or src1 if either is a NaN"
    ),
    r"V_<extreme><nans>_<type>(_PSEUDO)?": "takes the {extreme} of the {type}s src0 and src1{nans}",
    r"V_<extreme>IMUM_<type>": (
        "takes the {extreme} of the {type}s src0 and src1, or gives NaN if either is one"
    ),
    r"V_<extreme>3<nans>_<type>": "takes the {extreme} of the three {type}s src0, src1 and src2{nans}",
    r"V_<extreme>IMUM3_<type>": (
        "takes the {extreme} of the three {type}s src0, src1 and src2, or gives NaN if any is one"
    ),
    r"V_MED3(_NUM)?_<type>": "takes the median of the three {type}s src0, src1 and src2",
    r"V_<extreme><second><nans>_<type>": (
        "takes the {extreme} of the {type}s src0 and src1, and then the {second} of that and src2{nans}"
    ),
    r"V_<extreme>IMUM<second>IMUM_<type>": (
        "takes the {extreme} of the {type}s src0 and src1, and then the {second} of that and src2, or gives"
        " NaN if any is one"
    ),
    r"V_<logic>_<bits>": "takes the bitwise {logic} of the {bits}-bit src0 and src1",
    r"V_<logic>3_B32": "takes the bitwise {logic} of the 32-bit src0, src1 and src2",
    r"V_AND_OR_B32": "computes (src0 AND src1) OR src2 on 32 bits",
    r"V_NOT_<bits>": "inverts every bit of the {bits}-bit src0 (bitwise NOT)",
    r"V_BITOP3_<bits>": "applies the truth table bitop3 to each bit of the {bits}-bit src0, src1 and src2",
    r"V_BITOP2_B32": "applies the truth table bitop3 to each bit of the 32-bit src0 and src1",
    r"V_LSHL_<bits>": "shifts the {bits}-bit src0 left by src1",
    r"V_LSHR_<bits>": "shifts the {bits}-bit src0 right by src1, filling with zeros (logical)",
    r"V_ASHR_<bits>": "shifts the {bits}-bit src0 right by src1, filling with its sign (arithmetic)",
    r"V_LSHLREV_<bits>": "shifts the {bits}-bit src1 left by src0",
    r"V_LSHRREV_<bits>": "shifts the {bits}-bit src1 right by src0, filling with zeros (logical)",
    r"V_ASHRREV_<bits>": "shifts the {bits}-bit src1 right by src0, filling with its sign (arithmetic)",
    r"V_ASHR_PK_<integer>_I32": (
        "shifts the signed 32-bit src0 and src1 right by src2, saturates them to {integer}s and packs the two"
    ),
    r"V_ALIGNBIT_B32": (
        "joins src0 (high) and src1 (low) into 64 bits, shifts right by src2 bits and keeps the low 32: a"
        " funnel shift"
    ),
    r"V_ALIGNBYTE_B32": (
        "joins src0 (high) and src1 (low) into 64 bits, shifts right by src2 bytes and keeps the low 32 bits"
    ),
    r"V_BFE_U32": (
        "extracts the bit field of src0 that starts at bit src1 and is src2 bits wide, and zero-extends it"
    ),
    r"V_BFE_I32": (
        "extracts the bit field of src0 that starts at bit src1 and is src2 bits wide, and sign-extends it"
    ),
    r"V_BFI_B32": (
        "inserts a bit field: selects each bit from src1 where the mask src0 is set, otherwise from src2"
    ),
    r"V_BFM_B32": "makes a 32-bit mask of src0 ones, shifted left by src1",
    r"V_BFREV_B32": "reverses the order of the 32 bits of src0",
    r"V_BCNT_U32_B32": "counts the set bits of src0 (population count), and adds src1",
    r"V_MBCNT_LO_U32_B32": (
        "counts the set bits of the mask src0, for lanes 0 to 31, that belong to lanes below this one, and"
        " adds src1"
    ),
    r"V_MBCNT_HI_U32_B32": (
        "counts the set bits of the mask src0, for lanes 32 to 63, that belong to lanes below this one, and"
        " adds src1"
    ),
    r"V_(FFBH|CLZ_I32)_U32": "counts the leading zeros of the 32-bit src0, or gives -1 if it is 0",
    r"V_(FFBL|CTZ_I32)_B32": "counts the trailing zeros of the 32-bit src0, or gives -1 if it is 0",
    r"V_(FFBH|CLS)_I32": (
        "counts the leading bits of the 32-bit src0 that equal its sign, or gives -1 if all do"
    ),
    r"V_PERM_B32": (
        "permutes bytes: each byte of src2 selects one of the eight of src0 (high) and src1 (low), or a"
        " constant"
    ),
    r"V_PERM_PK16_B(?P<size>\d)_U4": (
        "looks up sixteen {size}-bit values in the table src0 and src1, by the 4-bit indices in src2"
    ),
    r"V_PACK_B32_F16": "packs the 16-bit floats src0 (low half) and src1 (high half) into 32 bits",
    r"V_SAT_PK_U8_I16": "saturates the two signed 16-bit integers of src0 to unsigned bytes, and packs them",
    r"V_SAT_PK4_<integer>_<other>": "saturates the four {other}s of src0 to {integer}s, and packs them",
    r"V_LERP_U8": (
        "averages each byte of src0 with that of src1, rounding up where the low bit of src2's byte is set"
    ),
    r"V_SAD_<integer>": "sums the absolute differences of the {integer}s in src0 and src1, and adds src2",
    r"V_SAD_HI_U8": (
        "sums the absolute differences of the bytes of src0 and src1, shifts the sum left by 16, and adds"
        " src2"
    ),
    r"V_MSAD_U8": (
        "sums the absolute differences of the bytes of src0 and src1, skipping those that are 0 in src1, and"
        " adds src2"
    ),
    r"V_QSAD_PK_U16_U8": (
        "makes four 16-bit sums of absolute differences, between src1 and four windows of the bytes of src0,"
        " and adds src2"
    ),
    r"V_MQSAD(_PK)?_<bits>_U8": (
        "makes four {bits}-bit sums of absolute differences, between the nonzero bytes of src1 and four"
        " windows of the bytes of src0, and adds src2"
    ),
    r"V_PRNG_B32": "gives the pseudo-random number that follows src0",
    r"V_<rounding>_<float>": "rounds the {float} src0 to an integer value, {rounding}",
    r"V_FRACT_<float>": "takes the fractional part of the {float} src0, which is src0 less its floor",
    r"V_FREXP_MANT_<float>": (
        "extracts the mantissa of the {float} src0, of magnitude from 0.5 up to 1, as `frexp` does"
    ),
    r"V_FREXP_EXP_<integer>_<float>": (
        "extracts the exponent of the {float} src0 as a {integer}, as `frexp` does"
    ),
    r"V_LDEXP_<float>": "multiplies the {float} src0 by 2 to the power of the integer src1",
    r"V_<function>_<float>": "approximates {function} the {float} src0",
    r"V_<function>_CLAMP_<float>": (
        "approximates {function} the {float} src0, giving the largest finite magnitude in place of infinity"
    ),
    r"V_(?=R)<function>_LEGACY_F32": (
        "approximates {function} the 32-bit float src0, giving 0 in place of infinity"
    ),
    r"V_<function>_LEGACY_F32": "approximates {function} the 32-bit float src0, in the way of older GPUs",
    r"V_RCP_IFLAG_F32": (
        "approximates the reciprocal of the 32-bit float src0 for an integer division, so 0 raises the"
        " integer exception"
    ),
    r"V_TRIG_PREOP_F64": (
        "looks up segment src1 of the bits of 2/π, to reduce the 64-bit float src0 for a sine or cosine"
    ),
    r"V_DIV_SCALE_<float>": (
        "begins the division of the {float} src2 by src1: scales src0, which is one of them, to avoid"
        " subnormals, and notes in sdst whether the quotient must be scaled back"
    ),
    r"V_DIV_FMAS_<float>": (
        f"computes src0 * src1 + src2 on {{float}}s, {_FUSED}, and scales the result if VCC is set: a step of"
        " a division"
    ),
    r"V_DIV_FIXUP(_LEGACY)?_<float>": (
        "ends the division of the {float} src2 by src1: corrects the quotient src0 for zeros, infinities and"
        " NaNs"
    ),
    r"V_CUBEID_F32": "gives the number of the cube map's face that the vector (src0, src1, src2) points at",
    r"V_CUBE(?P<axis>[ST])C_F32": (
        "gives the {axis} coordinate on the cube map's face that the vector (src0, src1, src2) points at"
    ),
    r"V_CUBEMA_F32": "gives twice the major axis of the vector (src0, src1, src2), for a cube map",
    r"V_DOT<count>_<type>_<other>": (
        "takes the dot product of the {count} {other}s in src0 and those in src1, and adds the {type} src2"
    ),
    r"V_DOT<count>(C|ACC)_<type>_<other>": (
        "takes the dot product of the {count} {other}s in src0 and those in src1, and adds it to the {type}"
        " in vdst"
    ),
    r"V_DOT4_F32_<type>_<other>": (
        "takes the dot product of the four {type}s in src0 and the four {other}s in src1, and adds the"
        " 32-bit float src2"
    ),
    r"V_INTERP_P1(_F32|L[LV]_F16)": "does the first step of interpolating an attribute: P0 + I * P10",
    r"V_INTERP_P2(_LEGACY)?_<float>": (
        "does the second step of interpolating an attribute, adding J * P20 to the first, and gives a {float}"
    ),
    r"V_INTERP_MOV_F32": "reads a parameter of an attribute from LDS, without interpolating",
    r"V_INTERP_P10(_F32|_F16_F32)": (
        "does the first step of interpolating an attribute held in registers: P10 (src0) * I (src1) + P0"
        " (src2)"
    ),
    r"V_INTERP_P10_RTZ_F16_F32": (
        "does the first step of interpolating a 16-bit attribute held in registers, rounding toward zero"
    ),
    r"V_INTERP_P2_(F16_F32|F32_INREG)": (
        "does the second step of interpolating an attribute held in registers: P20 (src0) * J (src1) + src2"
    ),
    r"V_INTERP_P2_RTZ_F16_F32": (
        "does the second step of interpolating a 16-bit attribute held in registers, rounding toward zero"
    ),
    r"V_SCREEN_PARTITION_4SE_B32": "looks up which of four shader engines a rectangle of the screen touches",
    r"V_INDIRECT_REG_WRITE_MOVREL_B32_V\d+": (
        "writes val to the element of the VGPR tuple vsrc that is M0 places after subreg"
    ),
    r"V_INDIRECT_REG_WRITE_GPR_IDX_B32_V\d+": (
        "writes val to the element of the VGPR tuple vsrc that is idx places after subreg"
    ),
    r"V_INDIRECT_REG_READ_GPR_IDX_B32_V\d+": (
        "reads the element of the VGPR tuple vsrc that is idx places after subreg"
    ),
    r"V_CMPS?X?_<relation>_<integer>": (
        "compares {integer}s, and sets the lane's bit of {verdict} to whether src0 is {relation} src1"
    ),
    r"V_CMPX?_<truth>_<type>": (
        "ignores its {type}s, and sets the lane's bit of {verdict} to {truth}: a compare that is always"
        " {truth}"
    ),
    r"V_CMPX?_<test>_<float>": "compares {float}s, and sets the lane's bit of {verdict} to whether {test}",
    r"V_CMPSX?_<truth>_<float>": (
        "sets the lane's bit of {verdict} to {truth}, and signals if either {float} is a NaN"
    ),
    r"V_CMPSX?_<test>_<float>": (
        "compares {float}s, signalling on any NaN, and sets the lane's bit of {verdict} to whether {test}"
    ),
    r"V_CMPX?_CLASS_<float>": (
        "sets the lane's bit of {verdict} to whether the {float} src0 is in one of the classes (such as NaN"
        " or infinity) of the mask src1"
    ),
}
