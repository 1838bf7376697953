"""SVE's conversions between types and widths."""

from mirls_backend.targets.aarch64.summaries.sve.words import ACTIVE

_EACH = f"converts {ACTIVE}"
_TOP = "into the odd (top) elements of {d}, whose even ones are kept"

CONVERSIONS = {
    "FCVT<m>_<f>to<f2><end>": f"{_EACH} from <f> to <f2> floating point<inactive>",
    "FCVTZ<signed><m>_<f>to<bits><end>": f"{_EACH} from <f> floating point to a <bits>-bit <signed> integer, "
    "rounding toward zero<inactive>",
    "<signed>CVTF<m>_<bits>to<f><end>": f"{_EACH} from a <bits>-bit <signed> integer to <f> floating "
    "point<inactive>",
    "FCVTLT<m>_<f>to<f2>": "converts the odd (top) elements of {n} from <f> to <f2> floating point, "
    "where `Pg` is true<inactive>",
    "FCVTNT<m>_<f>to<f2>": f"{_EACH} from <f> to <f2> floating point, {_TOP}<inactive>",
    "FCVTX<m>_DtoS": f"{_EACH} from double to single precision, rounding to odd<inactive>",
    r"FCVTXNT<m>\w*": f"{_EACH} from double to single precision, rounding to odd, {_TOP}<inactive>",
    r"BFCVT<m>\w*": f"{_EACH} from single precision to bfloat16<inactive>",
    r"BFCVTNT<m>\w*": f"{_EACH} from single precision to bfloat16, {_TOP}<inactive>",
    "FCVTZ<signed>_<number>Z.Z_StoS": "converts the single-precision elements of the <number> vectors {n} to "
    "32-bit <signed> integers, rounding toward zero",
    "<signed>CVTF_<number>Z.Z_StoS": "converts the 32-bit <signed> integers of the <number> vectors {n} to "
    "single precision",
    "FCVTZ<signed>N_Z2Z_<f>to<bits>": "converts the <f> floats of the two vectors {n} to <bits>-bit <signed> "
    "integers, rounding toward zero, and interleaves them",
    "<signed>CVTF_ZZ_<bits>to<f>": "converts the even (bottom) <bits>-bit <signed> integers of {n} to <f> "
    "floats",
    "<signed>CVTFLT_ZZ_<bits>to<f>": "converts the odd (top) <bits>-bit <signed> integers of {n} to <f> "
    "floats",
    "FCVT_2ZZ_H_S": "converts the half-precision elements of {n} to two vectors of single precision, "
    "in order",
    "FCVTL_2ZZ_H_S": "converts the half-precision elements of {n} to two vectors of single precision, "
    "even and odd",
    "FCVTNB_Z2Z_StoB": "converts the single-precision elements of the two vectors {n} to 8-bit floats, "
    "and interleaves them in the even (bottom) bytes",
    "FCVTNT_Z2Z_StoB": "converts the single-precision elements of the two vectors {n} to 8-bit floats, "
    f"{_TOP}",
    "FCVT<interleaved>_Z<number>Z_<f>to<f2>": "converts the <number> vectors {n} from <f> to <f2> floats, "
    "and <interleaved> them in one",
    "BFCVT<interleaved>_Z2Z_StoH": "converts the two vectors {n} from single precision to bfloat16, "
    "and <interleaved> them in one",
    "BFCVT<interleaved>_Z2Z_HtoB": "converts the two vectors {n} from bfloat16 to 8-bit floats, "
    "and <interleaved> them in one",
    "<format>[12]CVT_ZZ_BtoH": "converts the even (bottom) 8-bit floats of {n} to <format>, "
    "scaled as FPMR says",
    "<format>[12]CVTLT_ZZ_BtoH": "converts the odd (top) 8-bit floats of {n} to <format>, "
    "scaled as FPMR says",
    "<format>[12]CVT_2ZZ_BtoH": "converts the 8-bit floats of {n} to two vectors of <format>, in order, "
    "scaled as FPMR says",
    "<format>[12]CVTL_2ZZ_BtoH": "converts the 8-bit floats of {n} to two vectors of <format>, even and odd, "
    "scaled as FPMR says",
    "<saturated>CVT<to_unsigned><interleaved>_Z<number>Z_<bits>to<bits2>": "narrows the <saturated> "
    "<bits>-bit elements of the <number> vectors {n} to <bits2> bits<to_unsigned>, and <interleaved> them in "
    "one",
    "<saturated><rounded>SHR<to_unsigned><interleaved>(_VG.)?_Z<number>ZI_(.to)?<bits>": "shifts the "
    "<saturated> elements of the <number> vectors {n:shifted} right by `amount`<rounded>, "
    "narrows them to <bits> bits<to_unsigned>, and <interleaved> them in one",
}
