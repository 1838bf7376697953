"""NVPTX's operands. Its immediates are mostly codes for the modifiers of a PTX instruction."""

from mirls_backend.facets.layouts import (
    BASE,
    Address,
    Field,
    Layout,
    Layouts,
    bit_pattern,
    by_name,
    immediate_positions,
    signed,
)
from mirls_backend.facets.limits import Limit
from mirls_backend.tables import Opcode
from mirls_grammar.lazy_pattern import lazy_pattern


def _choice(role: str, names: dict[int, str]) -> Field:
    words = "one of " + ", ".join(f"{code} ({name})" for code, name in names.items())
    return Field(role, meanings=names, limit=Limit(names.__contains__, words))


_ORDERING = _choice(
    "ordering",
    {0: "weak", 2: "relaxed", 4: "acquire", 5: "release", 8: "volatile", 9: "relaxed MMIO"},
)
_SCOPE = Field("scope", meanings=dict(enumerate(("thread", "block", "cluster", "device", "system"))))
_SPACE = _choice(
    "state space",
    {0: "generic", 1: "global", 3: "shared", 4: "const", 5: "local", 7: "cluster-shared", 101: "param"},
)
_TYPE = _choice("type", dict(enumerate(("unsigned", "signed", "float", "untyped"))))
_WIDTH = Field("width", limit=Limit((8, 16, 32, 64, 128).__contains__, "8, 16, 32, 64 or 128"))
_RELATIONS = ("equal", "not equal", "less", "less or equal", "greater", "greater or equal")
_COMPARISONS = (
    *_RELATIONS,
    *(f"unsigned or unordered {name}" for name in _RELATIONS),
    "ordered",
    "unordered",
)
_ROUNDINGS = ("", ".rni", ".rzi", ".rmi", ".rpi", ".rn", ".rz", ".rm", ".rp", ".rna")
_CONVERSIONS = {
    code | ftz << 4 | sat << 5: f"`{rounding}{'.ftz' * ftz}{'.sat' * sat}`".replace("``", "no modifier")
    for code, rounding in enumerate(_ROUNDINGS)
    for ftz in (0, 1)
    for sat in (0, 1)
}
_MODES = (
    (r"SETP_\w+", {3: Field("condition", meanings=dict(enumerate(_COMPARISONS)))}),
    (r"CVT_[a-z]+\d+_[a-z]+\d+", {2: Field("conversion mode", meanings=_CONVERSIONS)}),
)
_INTEGER = lazy_pattern(r"(?:ADD|SUB|MULT|(?:AND|X?OR|SELP)_b|[SU](?:DIV|REM|MIN|MAX)|MOV_B)(16|32)_?[ri]+")
_MEMORY = lazy_pattern(r"(LD|ST)V?_i\d+(_v\d)?")


class NvptxLayouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        if integer := _INTEGER.fullmatch(opcode.name):
            return Layout(
                dict.fromkeys(immediate_positions(opcode), Field("value", bit_pattern(int(integer[1]))))
            )
        if not _MEMORY.fullmatch(opcode.name):
            return Layout(by_name(opcode, _MODES) or {})
        # The registers that are moved come first, and the address last.
        modifiers = (_ORDERING, _SCOPE, _SPACE, *[_TYPE] * bool(opcode.num_defs), _WIDTH)
        base = len(opcode.operands) - 2
        fields = dict(enumerate(modifiers, register_count(opcode)))
        fields |= {base: BASE, base + 1: Field("displacement", signed(32))}
        return Layout(fields, (Address(base, base + 1, None),))


def register_count(opcode: Opcode) -> int:
    """Of a load or store."""
    return int(opcode.name.partition("_v")[2] or 1)
