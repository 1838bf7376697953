"""The immediates of integer and scalar floating-point instructions."""

from mirls_backend.facets.arm_family import SMALL_FLOAT, condition_name, scaled, shift_meaning
from mirls_backend.facets.layouts import Field, between, bit_pattern
from mirls_backend.facets.limits import Limit
from mirls_backend.targets.aarch64 import logical

_SHIFTS = ("lsl", "lsr", "asr", "ror")
_EXTENDS = ("uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx")


def _shift_words(value: int) -> str:
    return shift_meaning(_SHIFTS[value >> 6 & 3], value & 63)


def _shift(bits: int, kinds: int) -> Field:
    others = ", ".join(f"{64 * kind} for `{_SHIFTS[kind]}`" for kind in range(1, kinds))
    limit = Limit(
        lambda value: 0 <= value < 64 * kinds and value & 63 < bits, f"a distance below {bits}, plus {others}"
    )
    return Field("shift", limit=limit, meanings=_shift_words, offered=range(64 * kinds))


def _extend_words(value: int) -> str:
    kind, distance = divmod(value, 8)
    part = ("byte", "halfword", "word", "")[kind & 3]
    taken = f"{'sign' if kind & 4 else 'zero'}-extend the low {part}" if part else "take the whole register"
    return f"`{_EXTENDS[kind]} #{distance}`: {taken}{f', then shift left by {distance}' if distance else ''}"


def _extend(*kinds: int) -> Field:
    limit = Limit(
        lambda value: 0 <= value < 64 and value & 7 <= 4, "8 times a kind from 0 to 7, plus a shift up to 4"
    )
    offered = [8 * kind + distance for kind in kinds for distance in range(5)]
    return Field("extend", limit=limit, meanings=_extend_words, offered=offered)


def mask(bits: int) -> Field:
    limit = Limit(lambda value: logical.decode(value, bits) is not None, f"an encoded {bits}-bit mask")
    return Field("encoded mask", limit=limit, meanings=lambda value: logical.meaning(value, bits))


def _flags_words(value: int) -> str:
    letters = "".join(flag if value & 8 >> place else flag.lower() for place, flag in enumerate("NZCV"))
    flags = " ".join(filter(str.isupper, letters))
    effect = f"set `{flags}` and clear the other" if 0 < value < 15 else "set all" if value else "clear all"
    return f"`{letters}`: if the condition fails, {effect} flags"


def _fraction_words(value: int) -> str:
    return f"`#{value}`: the integer is scaled by 2 to the power of {value}"


CONDITION = Field("condition", between(0, 15), condition_name)
LEFT_SHIFT = Field("shift", meanings=_shift_words, offered=range(0, 64, 8))
FRACTION_BITS = Field("fraction bits", meanings=_fraction_words)
_FLAGS = Field("flags", between(0, 15), _flags_words, offered=range(16))
_TAG_STEP = Field("tag offset", between(0, 15))
_GRANULES = scaled(16)._replace(role="")
_TWELVE_BITS = [
    Field("", between(0, 4095)),
    Field("shift", between(0, 12, 12), _shift_words, offered=(0, 12)),
]
_BIT = Field("bit", meanings=lambda value: f"bit {value}, whose mask is `{1 << (value & 63):#x}`")

ROWS = (
    (r"(ADD|SUB)S?[WX]ri", _TWELVE_BITS),
    (r"BC?cc|CS(EL|INC|INV|NEG)[WX]r|FCSEL.rrr|F128CSEL|CB[WX]Prr|CB[BH]AssertExt", [CONDITION]),
    (r"MOV[KNZ][WX]i", [Field(), LEFT_SHIFT]),
    (r"(ADD|SUB)S?Wrs", [_shift(32, 3)]),
    (r"(ADD|SUB)S?Xrs", [_shift(64, 3)]),
    (r"(ANDS?|BICS?|EO[NR]|OR[NR])Wrs", [_shift(32, 4)]),
    (r"(ANDS?|BICS?|EO[NR]|OR[NR])Xrs", [_shift(64, 4)]),
    (r"(ANDS?|EOR|ORR)Wri", [mask(32)]),
    (r"(ANDS?|EOR|ORR)Xri", [mask(64)]),
    (r"[SU]?BFM[WX]ri", [Field("rotation"), Field("top bit")]),
    (r"TBN?Z[WX]", [_BIT]),
    (r"MOVi32imm", [Field("", bit_pattern(32))]),
    (r"(ADD|SUB)S?[WX]rx", [_extend(6, 2, 0, 1, 4, 5)]),
    (r"(ADD|SUB)S?Xrx64", [_extend(3, 7)]),
    (r"CCM[NP][WX]i", [Field(), _FLAGS, CONDITION]),
    (r"CCM[NP][WX]r|FCCMPE?.rr", [_FLAGS, CONDITION]),
    (r"FMOV[HSD]i", [SMALL_FLOAT]),
    (r"(FCVTZ[SU]|[SU]CVTF)S[WX].ri", [FRACTION_BITS]),
    (r"(ADD|SUB)PT_shift", [Field("shift", meanings=_shift_words, offered=range(8))]),
    (r"(ADD|SUB)G|TAGPstack", [_GRANULES, _TAG_STEP]),
    # Some conditions are encoded as their neighbours, with the constant changed by one.
    (r"CB[WX]Pri", [CONDITION, Field("", between(-1, 64))]),
)
