"""How the values of some immediates are laid out."""

from mirls_backend.tables import Opcode
from mirls_backend.tables.versions import AMDGPU_SEXT_HAS_ITS_OWN_BIT_SINCE
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_grammar.named_tuple import NamedTuple

# The bits of a source's modifiers. In packed arithmetic, ABS negates the high half.
NEG, ABS, OP_SEL, OP_SEL_HI, SEXT = 1, 2, 4, 8, 16

SCALE_OFFSET = 1 << 11
"""In a cache policy."""

VOLATILE = 1 << 31
"""LLVM's own mark in a cache policy, which is not encoded."""

SDWA_PARTS = ("BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD")
SDWA_UNUSED = {
    "UNUSED_PAD": "the other bits are cleared",
    "UNUSED_SEXT": "the higher bits are sign-extended, and the lower cleared",
    "UNUSED_PRESERVE": "the other bits are preserved",
}
MATRIX_FORMATS = {
    "MATRIX_FMT_FP8": "8-bit floats, E4M3",
    "MATRIX_FMT_BF8": "8-bit floats, E5M2",
    "MATRIX_FMT_FP6": "6-bit floats, E2M3",
    "MATRIX_FMT_BF6": "6-bit floats, E3M2",
    "MATRIX_FMT_FP4": "4-bit floats, E2M1",
}
SCALE_FORMATS = ("MATRIX_SCALE_FMT_E8", "MATRIX_SCALE_FMT_E5M3", "MATRIX_SCALE_FMT_E4M3")


def sext_bit(isa: Isa) -> int:
    return SEXT if isa.tables.llvm_version >= AMDGPU_SEXT_HAS_ITS_OWN_BIT_SINCE else NEG


def element_bytes(opcode: Opcode) -> int:
    """The unit of `offset0` and `offset1`."""
    return (8 if "B64" in opcode.name else 4) * (64 if "ST64" in opcode.name else 1)


class Dimension(NamedTuple):
    name: str
    coordinates: int
    axes: int
    """How many coordinates have gradients."""


DIMENSIONS = (
    Dimension("1D", 1, 1),
    Dimension("2D", 2, 2),
    Dimension("3D", 3, 3),
    Dimension("cube", 3, 2),
    Dimension("1D array", 2, 1),
    Dimension("2D array", 3, 2),
    Dimension("2D multisampled", 3, 2),
    Dimension("2D multisampled array", 4, 2),
)

_ROW_MOVES = {0x10: "row_shl", 0x11: "row_shr", 0x12: "row_ror"}
_ROW_READS = {0x15: "row_share", 0x16: "row_xmask"}
_FIXED_CONTROLS = {
    0x130: "wave_shl:1",
    0x134: "wave_rol:1",
    0x138: "wave_shr:1",
    0x13C: "wave_ror:1",
    0x140: "row_mirror",
    0x141: "row_half_mirror",
    0x142: "row_bcast:15",
    0x143: "row_bcast:31",
}


def dpp_control(value: int) -> str:
    """As assembly spells it; empty for a value that no GPU has."""
    group, amount = divmod(value, 16)
    if 0 <= value <= 0xFF:
        return f"quad_perm:[{','.join(str(value >> shift & 3) for shift in (0, 2, 4, 6))}]"
    name = _ROW_READS.get(group) or (_ROW_MOVES.get(group) if amount else None)
    return f"{name}:{amount}" if name else _FIXED_CONTROLS.get(value, "")
