"""Hexagon's addresses and immediates."""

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
    signed,
    unsigned,
)
from mirls_backend.facets.limits import Limit
from mirls_backend.tables import ImmediateRange, Opcode
from mirls_backend.targets.hexagon.extenders import WORD, extendable_operand, flag, short_range
from mirls_grammar.lazy_pattern import lazy_pattern

# Addressing modes, as numbered in TSFlags.
_OFFSET, _LONG_OFFSET, _INDEXED, _POST_INCREMENT = 3, 4, 5, 6
_VECTOR_ACCESS = 5


def _extendable(opcode: Opcode) -> Field:
    short = short_range(opcode)
    if short is None or short.step == 1:
        return Field(allowed=WORD)
    # llc extends by size alone, so a small value loses its low bits.
    least, end, step = short.min, short.max + short.step, short.step
    limit = Limit(
        lambda value: not value % step if least <= value < end else WORD.min <= value <= WORD.max,
        f"a multiple of {step} from {least} to {short.max}, or a 32-bit value beyond them",
    )
    return Field(allowed=WORD, limit=limit)


def _count(bits: int, role: str = "shift count") -> tuple[Field]:
    return (Field(role, unsigned(bits)),)


def _plain(allowed: ImmediateRange) -> tuple[Field]:
    return (Field(allowed=allowed),)


_SHIFT = r"S[26]_(asl|asr|lsr|rol)_i_"
# The immediates that are neither extendable nor part of an address, in order.
_FIELDS = (
    (rf"{_SHIFT}p(_\w{{2,4}})?|A7_croundd_ri", _count(6)),
    (rf"{_SHIFT}vh|S5_(asrhub(_rnd)?_sat|vasrhrnd)", _count(4)),
    (rf"{_SHIFT}(r(_\w{{2,4}})?|vw|svw_trun)|S4_\w+i_(asl|lsr)_ri|A4_c?round_ri(_sat)?", _count(5)),
    (r"S2_addasl_rrri", _count(3)),
    (r"S[24]_(clr|set|toggle|n?tst)bit_i|A4_bitspliti|L4_i(and|or)_memop._io", _count(5, "bit")),
    (r"S[24]_(extractu?|insert|mask)", _count(5, "width") + _count(5, "position")),
    (r"S[24]_(extractu?|insert)p", _count(6, "width") + _count(6, "position")),
    (r"S2_v(align|splice)ib|V6_vl?alignbi", _count(3, "byte count")),
    (r"J4_cmp(eq|gt|gtu)i_\w+|L4_i(add|sub)_memop._io|F2_[sd]fclass|A7_v?clip", _count(5, "value")),
    (r"J4_cmp(eq|gt)n1_\w+", _plain(between(-1, -1))),
    (r"J2_p?loop\ds?i", _count(10, "trip count")),
    (r"J4_jumpseti|C[24]_n?bitsclri|M4_mpyri_addi", _plain(unsigned(6))),
    (r"M4_mpyri_addr_u2", _plain(unsigned(6, 4))),
    (r"S4_(clbp?addi|lsli)", _plain(signed(6))),
    (r"A[24]_combineii|A2_tfrpi|C2_muxii|A4_(v?cmpbgti|vcmp[hw](eq|gt)i)", _plain(signed(8))),
    (r"A4_vcmp.gtui", _plain(unsigned(7))),
    (r"A4_v?cmpbeqi", _plain(bit_pattern(8))),
    (r"J2_trap[01]|M2_mpysin", _plain(unsigned(8))),
    (r"F2_[sd]fimm_[pn]", _plain(unsigned(10))),
    (r"A2_tfri[hl]", _plain(bit_pattern(16))),
    (r"S2_allocframe", (Field("frame size", unsigned(11, 8)),)),
    (r"CONST32", _plain(WORD)),
)
_SPILL_PSEUDO = lazy_pattern(r"PS_v(load|store)r[qvw](_nt)?_ai|(LD|ST)riw_(pred|ctr)")
_NO_PLAIN_ADDRESS = lazy_pattern(r"S[LS]\d_\w+|\w+(allocframe|gather)\w*")
_PLAIN = lazy_pattern(r"(L2_loadr|S2_storer)[id]_io|V6_v[LS]32U?b(_nt)?_ai")


class HexagonLayouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        positions, extendable = immediate_positions(opcode), extendable_operand(opcode)
        if not positions:
            return Layout()
        fields, addresses = self._address(opcode, positions[0])
        if extendable in positions and not (opcode.is_branch or opcode.is_call):
            role = fields.get(extendable, Field("value" if addresses else "")).role
            fields = {**fields, extendable: _extendable(opcode)._replace(role=role)}
        free = [index for index in positions if index not in fields and index != extendable]
        return Layout({**fields, **dict(zip(free, by_name(opcode, _FIELDS) or (), strict=False))}, addresses)

    def _address(self, opcode: Opcode, first: int) -> Layout:
        """`first` is the first immediate, which every mode puts right after the address's registers."""
        mode, kind = flag(opcode, 40, 3), flag(opcode, 43, 4)
        data = 0 if opcode.num_defs else first + 1
        if _SPILL_PSEUDO.fullmatch(opcode.name):
            fields = {first - 1: BASE, first: Field("displacement")}
            return Layout(fields, (Address(first - 1, first, None, data),))
        if not kind or _NO_PLAIN_ADDRESS.fullmatch(opcode.name):
            return Layout()
        is_vector = kind == _VECTOR_ACCESS
        size = self._vector_bytes() if is_vector else 1 << kind - 1
        shift = Field("shift count", unsigned(2))
        if mode == _OFFSET:
            allowed = self._scaled(signed(4), size) if is_vector else unsigned(6, size or 1)
            address = Address(first - 1, first, size, data if _PLAIN.fullmatch(opcode.name) else None)
            return Layout({first - 1: BASE, first: Field("displacement", allowed)}, (address,))
        if mode == _POST_INCREMENT:
            increment = Field("increment", self._scaled(signed(3 if is_vector else 4), size))
            return Layout({first - 1: BASE, first: increment}, (Address(first - 1, None, size),))
        if mode == _INDEXED:
            return Layout(
                {first - 2: BASE, first - 1: INDEX, first: shift}, (Address(first - 2, None, size),)
            )
        if mode == _LONG_OFFSET:
            return Layout({first - 1: INDEX, first: shift, first + 1: Field("displacement")})
        return Layout()

    def _vector_bytes(self) -> int | None:
        lengths = [size for size in (64, 128) if f"hvx-length{size}b" in self.tables.features]
        return lengths[0] if len(lengths) == 1 and self.target.is_cpu_known else None

    @staticmethod
    def _scaled(units: ImmediateRange, size: int | None) -> ImmediateRange:
        """In bytes. With no size, what either length of vector allows."""
        return between(units.min * (size or 128), units.max * (size or 128), size or 64)
