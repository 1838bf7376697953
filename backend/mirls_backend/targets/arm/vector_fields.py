"""The immediates of VFP, NEON and MVE."""

import re

from mirls_backend.facets.arm_family import SMALL_FLOAT, angles, byte_mask
from mirls_backend.facets.layouts import Field, between, by_name
from mirls_backend.tables import Opcode
from mirls_backend.targets.arm.operations import CONDITION, block_mask

_LANE, _DISTANCE = Field("lane"), Field("distance")
_QUARTER_TURNS = angles(0, 90, 180, 270)._replace(allowed=between(0, 3))
_FRACTION = Field("fraction bits")


def _constant_words(value: int) -> str:
    """The low byte is the constant, and the bits above it say how it is spread over a lane."""
    mode, byte = divmod(value, 256)
    if mode in (14, 30):
        bits, lane = (8, byte) if mode == 14 else (64, byte_mask(byte))
    elif mode in (12, 13):
        bits, lane = 32, (byte + 1 << 8 * (mode - 11)) - 1
    elif mode < 12:
        bits, lane = 16 if mode & 8 else 32, byte << 4 * (mode & 6)
    else:
        return ""
    return f"`#{lane:#x}`: the constant for each {bits}-bit lane"


def _fraction_left(bits: int) -> Field:
    """VFP holds how many bits are not fraction."""
    return Field("integer bits", meanings=lambda value: f"`#{bits - value}`: {bits - value} fraction bits")


_ROWS = (
    (r"VMOVv\df32|MVE_VMOVimmf32", [SMALL_FLOAT]),
    (
        r"V(MOV|MVN|ORRi|BICi)v\w+|MVE_V(MOV|MVN|ORR|BIC)imm\w+",
        [Field("encoded constant", between(0, 8191), _constant_words)],
    ),
    (r"(MVE_VH?|V)CADD\w+", [angles(90, 270)._replace(allowed=between(0, 1))]),
    (r"VCMLA\w+_indexed", [_LANE, _QUARTER_TURNS]),
    (r"(MVE_)?VCM(LA|UL)\w+", [_QUARTER_TURNS]),
    (r"MVE_VCMP\w+", [CONDITION]),
    (r"MVE_VPST", [block_mask("vpst")]),
    (r"MVE_VPT\w+", [block_mask("vpt"), CONDITION]),
    (r"V(TO[SU]H.|[SU]HTO.)", [_fraction_left(16)]),
    (r"V(TO[SU]L.|[SU]LTO.)", [_fraction_left(32)]),
    (r"VCVT\w*x\w+|MVE_VCVT\w+_fix", [_FRACTION]),
    (r"V\w+sl\w+|V(LD|ST)\dLN\w+|\w+[DQ]I|BF16VDOTI\w+|MVE_VMOV_\w+lane\w+", [_LANE]),
    (r"MVE_(?!SQRSHRL|UQRSHLL)\w*(SH[LR]|S[LR]I|[AL]S[LR]L)\w*|VSHLL\w+", [_DISTANCE]),
)


def vector_fields(opcode: Opcode) -> list[Field]:
    name = opcode.name
    if found := re.fullmatch(r"V(?:Q?R?SHR(?:U?N)?|R?SRA|SRI)[su]?v\d+i(\d+)", name):
        return [Field("distance", between(1, int(found[1])))]
    if found := re.fullmatch(r"V(?:SHLi|SLI|QSHL(?:si|ui|su))v\d+i(\d+)", name):
        return [Field("distance", between(0, int(found[1]) - 1))]
    if found := re.fullmatch(r"V(?:[GS]ETLN[isu]|DUPLN|EXTd)(\d+)[dq]?|VEXTq(\d+)", name):
        return [Field("lane", between(0, (64 // int(found[1]) if found[1] else 128 // int(found[2])) - 1))]
    return by_name(opcode, _ROWS) or []
