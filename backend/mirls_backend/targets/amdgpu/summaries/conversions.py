"""Conversions between number formats, as one lane sees them."""

_SMALL = "(?=[BF][FP][468](_|$))<type>"
_FROM_SMALL = "(?=[BF][FP][468](_|$))<other>"
_RANDOM = "rounding stochastically by the random bits in"

FAMILIES = {
    r"V_CVT_I32_I16": "sign-extends the 16-bit integer src0 to 32 bits",
    r"V_CVT_U32_U16": "zero-extends the 16-bit integer src0 to 32 bits",
    r"V_CVT_<integer>_<float>": (
        "converts the {float} src0 to a {integer}, truncating toward zero and saturating"
    ),
    r"V_CVT_F32_UBYTE(?P<byte>[0-3])": (
        "converts byte {byte} of src0, as an unsigned integer, to a 32-bit float"
    ),
    r"V_CVT_<float>_<other>(_OP_SEL)?": "converts the {other} src0 to a {float}",
    r"V_CVT_(FLR|FLOOR)_I32_F32": "converts the 32-bit float src0 to a signed 32-bit integer, rounding down",
    r"V_CVT_(RPI|NEAREST)_I32_F32": (
        "converts the 32-bit float src0 to a signed 32-bit integer, rounding to nearest with ties upward"
    ),
    r"V_CVT_OFF_F32_I4": (
        "converts the signed 4-bit integer src0 to a 32-bit float and divides it by 16, for an interpolation"
        " offset"
    ),
    r"V_CVT_NORM_<integer>_F16": "converts the 16-bit float src0 to a normalized {integer}",
    r"V_CVT_PK_?NORM_<integer>_<float>": (
        "converts the {float}s src0 and src1 to normalized {integer}s, and packs them"
    ),
    r"V_CVT_PK_?RTZ_F16_F32": (
        "converts the 32-bit floats src0 and src1 to 16-bit floats, rounding toward zero, and packs them"
    ),
    r"V_CVT_PK_U8_F32": (
        "converts the 32-bit float src0 to an unsigned byte, and inserts it as byte src1 of src2"
    ),
    r"V_CVT_PKACCUM_U8_F32": (
        "converts the 32-bit float src0 to an unsigned byte, and inserts it as byte src1 of vdst"
    ),
    r"V_CVT_PK_<integer>_<other>": (
        "converts the {other}s src0 and src1 to {integer}s, saturating, and packs them"
    ),
    rf"V_CVT_PK_<float>_{_FROM_SMALL}(_OP_SEL)?": "converts two {other}s of src0 to {float}s",
    rf"V_CVT_PK_{_SMALL}_F16": "converts the two 16-bit floats of src0 to {type}s, and packs them",
    r"V_CVT_PK_<type>_F32": "converts the 32-bit floats src0 and src1 to {type}s, and packs them",
    r"V_CVT_SR_<type>_<float>": f"converts the {{float}} src0 to a {{type}}, {_RANDOM} src1",
    r"V_CVT_SR_PK_<type>_F32": (
        f"converts the 32-bit floats src0 and src1 to packed {{type}}s, {_RANDOM} src2"
    ),
    r"V_CVT_SCALEF32_<float>_<other>": "converts a {other} of src0 to a {float}, with the scale src1",
    r"V_CVT_SCALEF32_PK_<float>_<other>": "converts two {other}s of src0 to {float}s, with the scale src1",
    r"V_CVT_SCALEF32_PK_<type>_F32": (
        "converts the 32-bit floats src0 and src1 to packed {type}s, with the scale src2"
    ),
    r"V_CVT_SCALEF32_PK_<type>_<float>": (
        "converts the two {float}s of src0 to packed {type}s, with the scale src1"
    ),
    r"V_CVT_SCALE(F32)?_PK<count>_<type>_<other>": (
        "converts the {count} {other}s of src0 to {type}s, with the scale src1"
    ),
    r"V_CVT_SCALEF32_2XPK16_<type>_F32": (
        "converts the sixteen 32-bit floats of each of src0 and src1 to packed {type}s, with the scale src2"
    ),
    r"V_CVT_SCALEF32_SR_<type>_<float>": (
        f"converts the {{float}} src0 to a {{type}}, with the scale src2, {_RANDOM} src1"
    ),
    r"V_CVT_SCALEF32_SR_PK_<type>_<float>": (
        f"converts the two {{float}}s of src0 to packed {{type}}s, with the scale src2, {_RANDOM} src1"
    ),
    r"V_CVT_SCALEF32_SR_PK<count>_<type>_<float>": (
        f"converts the {{count}} {{float}}s of src0 to packed {{type}}s, with the scale src2, {_RANDOM} src1"
    ),
}
