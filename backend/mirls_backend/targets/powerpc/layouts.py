"""PowerPC's addresses and immediates. Probes of the encoder give the ranges that are not stated here."""

from mirls_backend.facets.layouts import (
    BASE,
    INDEX,
    Address,
    Field,
    Layout,
    Layouts,
    bit_pattern,
    by_name,
    in_order,
    signed,
    unsigned,
)
from mirls_backend.facets.limits import Limit
from mirls_backend.tables import Opcode
from mirls_grammar.lazy_pattern import lazy_pattern

# A predicate is the number of a bit of the condition field, then five bits that say how to test it.
_BITS = (
    ("less", "greater or equal"),
    ("greater", "less or equal"),
    ("equal", "not equal"),
    ("unordered", "not unordered"),
)
_PREDICATES = {
    bit << 5 | test | hint: name + likelihood
    for bit, names in enumerate(_BITS)
    for test, name in zip((12, 4), names, strict=True)
    for hint, likelihood in ((0, ""), (2, ", unlikely"), (3, ", likely"))
} | {1024: "the bit is set", 1025: "the bit is clear"}
_CONDITION = Field(
    "condition",
    meanings=_PREDICATES,
    limit=Limit(
        _PREDICATES.__contains__, "a predicate: 12 (<), 36 (<=), 76 (==), 68 (!=), 4 (>=), 44 (>) or the like"
    ),
)
_ROTATION, _MASK_BEGIN, _MASK_END = Field("rotation"), Field("mask begin"), Field("mask end")
_SPECIAL_REGISTERS = {1: "XER", 3: "DSCR", 8: "LR", 9: "CTR", 256: "VRSAVE", 268: "the time base"}


def _is_short_word(value: int) -> bool:
    """The compiler may spell a negative factor as an unsigned word."""
    return -(1 << 15) <= value < 1 << 15 or -(1 << 15) <= value - (1 << 32) < 0


_SUFFIX = r"8?(_32)?(_64)?(_rec)?"
_FIELDS = (
    (r"BCC(A|L|LA|LRL?|CTRL?8?)?|CTRL_DEP|SELECT_CC_\w+", (_CONDITION,)),
    (rf"RLW(INM|IMI){_SUFFIX}", (_ROTATION, _MASK_BEGIN, _MASK_END)),
    (rf"RLWNM{_SUFFIX}", (_MASK_BEGIN, _MASK_END)),
    (rf"RLD(ICL|IC|IMI){_SUFFIX}", (_ROTATION, _MASK_BEGIN)),
    (rf"RLDICR{_SUFFIX}", (_ROTATION, _MASK_END)),
    (rf"RLDCL{_SUFFIX}", (_MASK_BEGIN,)),
    (rf"RLDCR{_SUFFIX}", (_MASK_END,)),
    (rf"(SRA[WD]I|EXTSWSLI){_SUFFIX}", (Field("shift count"),)),
    ("MULLI", (Field(limit=Limit(_is_short_word, "from -32768 to 32767")),)),
    # The other 16-bit constants come out of the compiler in both spellings.
    (rf"ADDI8|(ADDIC|MULLI|SUBFIC){_SUFFIX}", (Field(allowed=signed(16)),)),
    (rf"ANDIS?{_SUFFIX}", (Field(allowed=unsigned(16)),)),
    (r"M[TF]SPR8?", (Field("special register", unsigned(10), _SPECIAL_REGISTERS),)),
    (r"VSPLTBs?", (Field("element index", unsigned(4)),)),
    (r"VSPLTHs?", (Field("element index", unsigned(3)),)),
    (r"VSPLTW|XXSPLTWs?", (Field("element index", unsigned(2)),)),
    (r"XXSPLTIB", (Field(allowed=bit_pattern(8)),)),
    (r"XXSPLTI(W|DP)", (Field(allowed=bit_pattern(32)),)),
    (r"XXSPLTI32DX", (Field(), Field(allowed=bit_pattern(32)))),
    (r"PADDI8|PLA8?", (Field(allowed=signed(34)),)),
)
_PREFIXED = lazy_pattern(r"P(L|ST)(?!A8?(pc)?$)(?!I8?$)\w+(?<!pc)|P(L|ST)\w+nopc")
# A vector element's address is rounded, and a length may be in a register: those have no one size.
_SIZES = (
    (r"(L|ST)(VE.X|XV\w*LL?|XVPB32X|MW|SWI)|LVS[LR]", None),
    (r"P?(L|ST)XVP\w*", 32),
    (r"LXVWSX|(L|ST)XVRWX|P?(L|ST)(W|FS|FIW|XSIW|XSSP|IW)\w*|SPE(LWZ|STW)X?|[DX]F(LOAD|STORE)f32", 4),
    (r"LXVDSX|(L|ST)XVRDX|P?(L|ST)(D|FD|XSD)\w*|EV(LDD|STDD)X?|[DX]F(LOAD|STORE)f64|SPILLTOVSR_\w+", 8),
    (r"(L|ST)XVRHX|P?(L|ST)(H|XSIH)\w*", 2),
    (r"(L|ST)XVRBX|P?(L|ST)(B|XSIB)\w*", 1),
    (r"P?(L|ST)(XV|VX|Q)\w*", 16),
)
_WHOLE_REGISTER_PSEUDO = lazy_pattern(r"(SPILL|RESTORE)_\w+")
_NOT_PLAIN = lazy_pattern(r"\w+(BRX8?|ARXL?|CX)|LXV[DW]SX")


class PowerPcLayouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        name, operands = opcode.name, opcode.operands
        fields = in_order(opcode, by_name(opcode, _FIELDS))
        parts = (
            [1, 2] if _PREFIXED.fullmatch(name) else [i for i, o in enumerate(operands) if o.kind == "memory"]
        )
        if len(parts) != 2:
            return Layout(fields)
        # Of two registers the second is the base: it is where a slot goes, with an offset in the first.
        offset, base = parts
        is_indexed = operands[offset].register_class is not None
        fields |= {offset: INDEX if is_indexed else Field("displacement"), base: BASE}
        size, is_spill = by_name(opcode, _SIZES), _WHOLE_REGISTER_PSEUDO.fullmatch(name)
        if size is None and not is_spill:
            return Layout(fields)
        is_plain = offset == 1 and not _NOT_PLAIN.fullmatch(name)
        return Layout(fields, (Address(base, offset, size, 0 if is_plain else None),))
