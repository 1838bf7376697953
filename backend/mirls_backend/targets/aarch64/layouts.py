"""AArch64's kinds of operand. The tables know the plain ranges; what is packed or scattered is here."""

from mirls_backend.facets.arm_family import SMALL_FLOAT, condition_name, scaled
from mirls_backend.facets.layouts import (
    BASE,
    INDEX,
    Address,
    Field,
    Layout,
    Layouts,
    between,
    bit_pattern,
    by_name,
    immediate_positions,
    in_order,
    names,
)
from mirls_backend.facets.limits import Limit, among
from mirls_backend.tables import Opcode
from mirls_backend.targets.aarch64 import logical
from mirls_backend.targets.aarch64.addresses import base_position, transfer

_SHIFTS = ("lsl", "lsr", "asr", "ror")
_EXTENDS = ("uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx")


def _shift_words(value: int) -> str:
    return f"`{_SHIFTS[value >> 6 & 3]} #{value & 63}`"


def _shift(bits: int, kinds: int) -> Field:
    others = ", ".join(f"{64 * kind} for `{_SHIFTS[kind]}`" for kind in range(1, kinds))
    limit = Limit(
        lambda value: 0 <= value < 64 * kinds and value & 63 < bits, f"a distance below {bits}, plus {others}"
    )
    return Field("shift", limit=limit, meanings=_shift_words)


def _mask(bits: int) -> Field:
    limit = Limit(lambda value: logical.decode(value, bits) is not None, f"an encoded {bits}-bit mask")
    return Field(
        "encoded mask", limit=limit, meanings=lambda value: f"the mask `{logical.decode(value, bits):#x}`"
    )


def _flags_words(value: int) -> str:
    flags = " ".join(flag for place, flag in enumerate("NZCV") if value & 8 >> place)
    return f"if the condition fails, {f'set `{flags}` and clear the other' if flags else 'clear all'} flags"


def _byte_mask_words(value: int) -> str:
    return f"the mask `{sum(255 << 8 * bit for bit in range(8) if value >> bit & 1):#x}`"


_CONDITION = Field("condition", between(0, 15), condition_name)
_FLAGS = Field("flags", between(0, 15), _flags_words)
_LEFT_SHIFT = Field("shift", meanings=_shift_words)
_EXTEND = Field(
    "extend",
    limit=Limit(
        lambda value: 0 <= value < 64 and value & 7 <= 4, "8 times a kind from 0 to 7, plus a shift up to 4"
    ),
    meanings=lambda value: f"`{_EXTENDS[value >> 3]} #{value & 7}`",
)
_INDEXED = (
    INDEX,
    Field("extension", meanings=names("the index is unsigned", "the index is signed")),
    Field("scaling", meanings=names("the index counts bytes", "the index counts elements")),
)
_LAYOUTS = (
    (r"(ADD|SUB)S?[WX]ri", [Field("", between(0, 4095)), Field("shift", between(0, 12, 12), _shift_words)]),
    (r"(ADD|SUB)S?Wrs", [_shift(32, 3)]),
    (r"(ADD|SUB)S?Xrs", [_shift(64, 3)]),
    (r"(ADD|SUB)S?[WX]rx(64)?", [_EXTEND]),
    (r"(ANDS?|BICS?|EO[NR]|OR[NR])Wrs", [_shift(32, 4)]),
    (r"(ANDS?|BICS?|EO[NR]|OR[NR])Xrs", [_shift(64, 4)]),
    (r"(ANDS?|EOR|ORR)Wri", [_mask(32)]),
    (r"(ANDS?|EOR|ORR)Xri|(AND|EOR|ORR|DUPM)_ZI", [_mask(64)]),
    (r"BC?cc|CS(EL|INC|INV|NEG)[WX]r|FCSEL.rrr|F128CSEL", [_CONDITION]),
    (r"CCM[NP][WX]i", [Field(), _FLAGS, _CONDITION]),
    (r"CCM[NP][WX]r|FCCMPE?.rr", [_FLAGS, _CONDITION]),
    (r"MOV[KNZ][WX]i|(MOVI|MVNI|ORR|BIC)v\di(16|32)", [Field(), _LEFT_SHIFT]),
    (
        r"M(OV|VN)Iv.s_msl",
        [Field(), Field("shift", limit=among(264, 272), meanings=lambda value: f"`msl #{value & 63}`")],
    ),
    (r"MOVID|MOVIv2d_ns", [Field("byte mask", meanings=_byte_mask_words)]),
    (r"MOVi32imm", [Field("", bit_pattern(32))]),
    (r"FMOV[HSD]i|FMOVv\df\d+_ns|FDUP_ZI_.", [SMALL_FLOAT]),
    (r"[SU]?BFM[WX]ri", [Field("rotation"), Field("top bit")]),
    (r"TBN?Z[WX]", [Field("bit")]),
)


_SCALABLE_SPILLS = frozenset({"LDR_ZXI", "STR_ZXI", "LDR_PXI", "STR_PXI"})


class AArch64Layouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        base, places = base_position(opcode), immediate_positions(opcode)
        if base is None:
            return Layout(in_order(opcode, by_name(opcode, _LAYOUTS)) if places else {})
        fields, moved = {base: BASE}, transfer(opcode.name)
        if opcode.name.endswith(("roW", "roX")):
            fields.update(enumerate(_INDEXED, base + 1))
        elif base + 1 in places:
            fields[base + 1] = scaled(moved.unit if moved else 1)
        if moved is None:
            is_spill = opcode.name in _SCALABLE_SPILLS
            return Layout(fields, (Address(base, None, None, data=0),) if is_spill else ())
        displacement = base + 1 if moved.mode in ("ui", "i", "pre") else None
        data = 0 if moved.is_whole_register else None
        return Layout(fields, (Address(base, displacement, moved.size, data, moved.unit),))
