"""How the values of some immediates are laid out."""

from mirls_grammar.named_tuple import NamedTuple

# The bits of a source's modifiers. In packed arithmetic, ABS negates the high half.
NEG, ABS, OP_SEL, OP_SEL_HI, SEXT = 1, 2, 4, 8, 16

SCALE_OFFSET = 1 << 11
"""In a cache policy."""

SDWA_PARTS = ("byte 0", "byte 1", "byte 2", "byte 3", "the low word", "the high word", "all 32 bits")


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
