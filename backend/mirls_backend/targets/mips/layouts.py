"""Mips's addresses and immediates. Probes of the encoder give the ranges that are not stated here."""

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
    in_order,
    signed,
    unsigned,
)
from mirls_backend.tables import ImmediateRange, Opcode
from mirls_backend.targets.mips.bit_fields import BIT_FIELDS
from mirls_grammar.lazy_pattern import lazy_pattern

_COMPARISONS = (
    "false", "unordered", "equal", "unordered or equal", "less", "unordered or less", "less or equal",
    "unordered or less or equal",
)  # fmt: skip
_NEGATED = (
    "true", "ordered", "unordered or not equal", "less or greater", "unordered or greater or equal",
    "greater or equal", "unordered or greater", "greater",
)  # fmt: skip
# The hardware has only the first 16. LLVM encodes another as its negation, and has the user test for false.
_CONDITIONS = {
    first + signals + code: name + ", signalling" * bool(signals) + note
    for first, names, note in ((0, _COMPARISONS, ""), (16, _NEGATED, "; the flag is set if it does not hold"))
    for signals in (0, 8)
    for code, name in enumerate(names)
}


def _plain(allowed: ImmediateRange) -> tuple[Field]:
    return (Field(allowed=allowed),)


_MICRO = r"(_MM|_MMR6)?"
_FIELDS = (
    (rf"(?i)(D?ADDiu?|SLTiu?(64)?){_MICRO}|JI(AL)?C(64)?{_MICRO}|T(EQ|NE|GE|LT)IU?_MM", _plain(signed(16))),
    (rf"(?i)(LUi|ORi|D?AUI|DA[HT]I|AL?UIPC)(64)?{_MICRO}", _plain(bit_pattern(16))),
    (rf"(?i)(AND|XOR)i(64)?{_MICRO}", _plain(unsigned(16))),
    (rf"(SLL|SR[LA]|ROTR){_MICRO}|D(SLL|SR[LA]|ROTR)32", (Field("shift count", unsigned(5)),)),
    (r"D(SLL|SR[LA]|ROTR)", (Field("shift count", unsigned(6)),)),
    (r"S[LR]L16_MM(R6)?", (Field("shift count", between(1, 8)),)),
    (r"D?LSA(_R6|_MMR6)?", (Field("shift count", between(1, 4)),)),
    (r"LI16_MM(R6)?", _plain(between(-1, 126))),
    (r"ADDIUS5_MM", _plain(signed(4))),
    (r"FCMP_[SD]\d+(_MM)?", (Field("condition", unsigned(5), _CONDITIONS),)),
    (r"T(EQ|NE|GEU?|LTU?)", (Field("trap code"),)),
    (r"T(EQ|NE|GEU?|LTU?)_MM", (Field("trap code", unsigned(4)),)),
    (r"ExtractElementF64(_64)?", (Field("half", unsigned(1), {0: "the low word", 1: "the high word"}),)),
    (r"DEXT64_32|(EXT|INS)_MMR6", (Field("position", unsigned(5)), Field("size", between(1, 32)))),
    (r"BBIT[01]", (Field("bit", unsigned(6)),)),
    (r"(CEQI|CL[ET]I_S|M(AX|IN)I_S)_[BHWD]", _plain(signed(5))),
    (r"(ADDVI|SUBVI|CL[ET]I_U|M(AX|IN)I_U)_[BHWD]", _plain(unsigned(5))),
    (r"(ANDI|N?ORI|XORI|BMN?ZI|BSELI)_B|SHF_[BHW]|REPL_QB(_MM)?", _plain(bit_pattern(8))),
    (r"LDI_[BHWD]|REPL_PH(_MM)?", _plain(bit_pattern(10))),
)
_ELEMENT_BYTES = {"B": 1, "H": 2, "W": 4, "D": 8}
_VECTOR_BIT = lazy_pattern(r"(BCLRI|BNEGI|BSETI|BINS[LR]I|SAT_[SU]|SLLI|SR[AL]R?I)_[BHWD]")
_VECTOR_ELEMENT = lazy_pattern(r"(COPY_[SU]|INSERT|INSVE|SLDI|SPLATI)_[BHWD]")

_DISPLACEMENTS = (
    *((rf"(LD|ST)_{letter}", signed(10, size)) for letter, size in _ELEMENT_BYTES.items()),
    (r"[LS](B|Bu|H|Hu|W|WL|WR|L|C)E(_MM)?|(CACHE|PREF)(E|E_MM|_R6)|(LL|SC)_MMR6", signed(9)),
    (r"[LS][WD]C2_(MM)?R6", signed(11)),
    (r"([LS]W[LRP]|LL|SC|LWU|[LS]WM32)_MM|(CACHE|PREF)_MM(R6)?", signed(12)),
    (r"LBU16_MM", between(-1, 14)),
    (r"SB16_MM(R6)?", unsigned(4)),
    (r"(LHU|SH)16_MM(R6)?", unsigned(4, 2)),
    (r"[LS]W16_MM(R6)?", unsigned(4, 4)),
    (r"[LS]WSP_MM(R6)?", unsigned(5, 4)),
    # The assembler expands these to reach any offset, and the rest become several loads or stores.
    (r".*Macro|LoadAddr.*|Saad?Addr|U[ls][hw]u?|SDC1_M1|(LOAD|STORE)_.*|.._F16", None),
    (r".*", signed(16)),
)
# An unaligned half (LWL) or a list (LWM) has no one size.
_SIZES = (
    (r"[LS][WD][LRMP].*|.._F16|(LOAD|STORE)_.*", None),
    (r"(LD|ST)_[BHWD]", 16),
    (r"[LS]B.*", 1),
    (r"[LS]H.*", 2),
    (r"[LS]D.*|LLD|SCD", 8),
    (r"[LS]W.*|LL.*|SC.*", 4),
)
_INDEXED = lazy_pattern(r"[LS][WDU]XC1.*|L(BU|H|W)X(_MM)?")


class MipsLayouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        name, operands = opcode.name, opcode.operands
        if name in BIT_FIELDS:
            reach = BIT_FIELDS[name]
            return Layout({2: Field("position", reach.position), 3: Field("size", reach.size)})
        if _INDEXED.fullmatch(name):
            return Layout({1: BASE, 2: INDEX}, (Address(1, None, by_name(opcode, _SIZES), 0),))
        base = next((i for i, operand in enumerate(operands[:-1]) if operand.kind == "memory"), None)
        if base is not None and operands[base].register_class:
            fields = {base: BASE, base + 1: Field("displacement", by_name(opcode, _DISPLACEMENTS))}
            size = by_name(opcode, _SIZES)
            is_plain = base == 1 and (size is not None or name.startswith(("LOAD_", "STORE_")))
            return Layout(fields, (Address(base, base + 1, size, 0 if is_plain else None),))
        if _VECTOR_BIT.fullmatch(name):
            return Layout(in_order(opcode, [Field("bit", between(0, 8 * _ELEMENT_BYTES[name[-1]] - 1))]))
        if _VECTOR_ELEMENT.fullmatch(name):
            last = 16 // _ELEMENT_BYTES[name[-1]] - 1
            return Layout(in_order(opcode, [Field("element index", between(0, last))]))
        return Layout(in_order(opcode, by_name(opcode, _FIELDS)))
