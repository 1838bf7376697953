"""SVE's arithmetic that joins several elements, and its cryptography."""

from mirls_backend.targets.aarch64.summaries.sve.words import ACTIVE, SEGMENTS

_DOT = "adds to each <bits2>-bit element of {d:da} the dot product of a group of"
_COMPLEX = "treats each pair of %s elements as a complex number, and"
_TURNED = "multiplies %s, turned by `rotation`, by one part of {n:factor}, and adds %s to {d:da}"
_PAIR = "the pair `lane` in each 128-bit segment of {m:by}"
_SELECT = "selects each bit from %s where the mask {a:selector} is set, otherwise from %s"

ARITHMETIC = {
    "<fold>V_VPZ<any>": "reduces across the vector: takes <fold> of the <e>-bit elements of {n} that `Pg` "
    "makes active",
    "<signed>ADDV_VPZ<any>": "reduces across the vector: adds the <signed> <e>-bit elements of {n} that `Pg` "
    "makes active into a 64-bit sum",
    "<fold>QV(_VPZ)?<any>": "reduces across the 128-bit segments of {n}: takes <fold> of the <e>-bit "
    "elements at each position that `Pg` makes active",
    "FADDA_VPZ<any>": "adds the <e>-bit floats of {m} that `Pg` makes active to the scalar {n}, "
    "strictly in order",
    "<fold>P_ZPmZZ?<any>": "takes <fold> of each pair of adjacent <e>-bit elements (pairwise), "
    "from {n} and {m} in turn, where `Pg` is true<inactive>",
    "SUBP_ZPmZZ<any>": "subtracts within each pair of adjacent <e>-bit elements (pairwise), "
    "from {n} and {m} in turn, where `Pg` is true<inactive>",
    "<signed>ADALP_ZPmZ<any>": "adds each pair of adjacent <signed> <narrow>-bit elements of {n} (pairwise) "
    "to the <e>-bit accumulator {d:da}, where `Pg` is true<inactive>",
    "ADR_<extended>_ZZZ<any>_<digit>": "computes a <e>-bit address in each element: "
    "adds {m}<extended> shifted left by <digit>, to {n}",
    "ADCL<side>_ZZZ<any>": "adds the <side> <e>-bit elements of {n} and a carry from the odd ones of {m} to "
    "the even ones of {d:da}, and puts the carry out in the odd ones",
    "SBCL<side>_ZZZ<any>": "subtracts the <side> <e>-bit elements of {n} from the even ones of {d:da}, "
    "with a carry from the odd ones of {m}, and puts the carry out in the odd ones",
    "EOR<side><side2>_ZZZ<any>": "takes the exclusive OR (XOR) of the <side> <e>-bit elements of {n} and the "
    "<side2> ones of {m}, into the <side> ones of {d}; the others are kept",
    "XAR_ZZZI<any>": "in each <e>-bit element, takes the exclusive OR (XOR) of {n} and {m}, "
    "and rotates it right by `amount`",
    "BSL_ZZZZ": _SELECT % ("{n}", "{m}"),
    "BSL1N_ZZZZ": _SELECT % ("the inverted {n}", "{m}"),
    "BSL2N_ZZZZ": _SELECT % ("{n}", "the inverted {m}"),
    "NBSL_ZZZZ": _SELECT % ("{n}", "{m}") + ", and inverts the result",
    "MLA_CPA": "in each 64-bit element, multiplies {n:factor} by {m:by}, and adds that to the pointer "
    "{d:da}, with a check that its top byte survives",
    "MAD_CPA": "in each 64-bit element, multiplies {n:factor} by {m:by}, and adds that to the pointer {a}, "
    "with a check that its top byte survives",
    "HISTCNT_ZPzZZ<any>": f"for {ACTIVE}, counts the equal active elements of {{m}} up to its "
    "position<inactive>",
    "HISTSEG_ZZZ": "for each byte of {n}, counts the equal bytes in the same 128-bit segment of {m}",
    "<signed>DOT_ZZZ<indexed>_<bits>to<bits2>": f"{_DOT} <signed> <bits>-bit elements of {{n}} and <indexed>",
    "<signed>DOT_ZZZ<indexed>_<bits2>": f"{_DOT} four <signed> <quarter>-bit elements of {{n}} and <indexed>",
    "<signs>DOT_ZZZ<indexed>": "adds to each 32-bit element of {d:da} the dot product of a group of four "
    "bytes of {n} and <indexed>, <signs>",
    "FDOT_ZZZ<indexed>_Bto<bits2>": f"{_DOT} 8-bit floats of {{n}} and <indexed>",
    "FDOT_ZZZ<indexed>_<bits2>": f"{_DOT} two half-precision floats of {{n}} and <indexed>",
    "BFDOT_ZZZ?<indexed>": "adds to each single-precision element of {d:da} the dot product of a group of "
    "two bfloat16 values of {n} and <indexed>",
    "CDOT_ZZZ<indexed>_<bits2>": f"{_DOT} two complex integers of {{n}} and <indexed>, as `rotation` says",
    "<signs>MMLA_ZZZ": "multiplies the 2x8 byte matrix of {n} by the 8x2 matrix of {m}, <signs>, "
    "and adds that to the "
    f"accumulator {{d:da}}{SEGMENTS}",
    r"BFMMLA_ZZZ\w*": "multiplies the bfloat16 matrices of {n} and {m}, "
    f"and adds that to the accumulator {{d:da}}{SEGMENTS}",
    "FM[ML]LA_ZZZ_<f>to<f2>": "multiplies the <f> floating-point matrices of {n} and {m}, "
    "and adds that to the <f2> "
    f"accumulator {{d:da}}{SEGMENTS}",
    "FMMLA_ZZZ_<f>": "multiplies the <f> floating-point matrices in each segment of {n} and {m}, "
    "and adds that to the accumulator {d:da}",
    "FMLAL<side>_ZZZ<element>": "multiplies the <side> 8-bit floats of {n:factor} by <element>, "
    "and adds the products to the half-precision {d:da}",
    "<format>ML<accumulate>L<side>_ZZZ<element>(_S|_SHH)?": "multiplies the <side> elements of {n:factor} by "
    "<element>, widened from <format>, and <accumulate> the products <accumulate.1> the single-precision "
    "{d:da}; it is fused, so it rounds once",
    "FMLALL<fourth>_ZZZ<element>": "multiplies the <fourth> of every four 8-bit floats of {n:factor} by "
    "<element>, and adds the products to the single-precision {d:da}",
    "<saturating>CADD_ZZI<any>": f"{_COMPLEX % '<e>-bit'} adds {{m}}, turned by `rotation`, "
    "to {n}<saturating>",
    "FCADD_ZPmZ<any>": f"{_COMPLEX % '<e>-bit floating-point'} adds {{m}}, turned by `rotation`, to {{n}}, "
    "where `Pg` is true<inactive>",
    "FCMLA_ZPmZZ<any>": f"{_COMPLEX % '<e>-bit floating-point'} {_TURNED % ('{m:by}', 'that')}, "
    "where `Pg` is true<inactive>",
    "FCMLA_ZZZI<any>": f"{_COMPLEX % '<e>-bit floating-point'} {_TURNED % (_PAIR, 'that')}",
    "CMLA_ZZZ<any>": f"{_COMPLEX % '<e>-bit'} {_TURNED % ('{m:by}', 'that')}",
    "CMLA_ZZZI<any>": f"{_COMPLEX % '<e>-bit'} {_TURNED % (_PAIR, 'that')}",
    "SQRDCMLAH_ZZZ<any>": f"{_COMPLEX % '<e>-bit'} "
    f"{_TURNED % ('{m:by}', 'the rounded high half of twice that')}, with signed saturation",
    "SQRDCMLAH_ZZZI<any>": f"{_COMPLEX % '<e>-bit'} "
    f"{_TURNED % (_PAIR, 'the rounded high half of twice that')}, with signed saturation",
    "PMULL_2ZZZ_Q": "multiplies the 64-bit elements of {n:factor} and {m:by} as polynomials (carry-less), "
    "giving two vectors of 128-bit products",
    "PMLAL_2ZZZ_Q": "multiplies the 64-bit elements of {n:factor} and {m:by} as polynomials (carry-less), "
    "and accumulates the products into the two vectors {d:da} by exclusive OR",
    "AESE_ZZZ_B": f"does a round of AES encryption on {{d:state}} with the key {{m:round key}}{SEGMENTS}",
    "AESD_ZZZ_B": f"does a round of AES decryption on {{d:state}} with the key {{m:round key}}{SEGMENTS}",
    "AESMC_ZZ_B": f"does AES's MixColumns on {{n}}{SEGMENTS}",
    "AESIMC_ZZ_B": f"does AES's inverse MixColumns on {{n}}{SEGMENTS}",
    "AESE<mixing>_[24]ZZI_B": "does a round of AES encryption<mixing> on the vectors {d:state}, "
    "with the key `part` of {m:round key}",
    "AESD<mixing>_[24]ZZI_B": "does a round of AES decryption<mixing> on the vectors {d:state}, "
    "with the key `part` of {m:round key}",
    "SM4E_ZZZ_S": "does four rounds of SM4 encryption on {d:state}, with the keys {m:round "
    f"key}}{SEGMENTS}",
    "SM4EKEY_ZZZ_S": f"computes four SM4 round keys from {{n}} and the constants {{m}}{SEGMENTS}",
    "RAX1_ZZZ_D": "in each 64-bit element, rotates {m} left by 1, and takes the exclusive OR (XOR) with {n}",
}
