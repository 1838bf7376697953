"""XCore's operands. An opcode's name ends in its format, which says how wide the immediate is."""

from mirls_backend.facets.layouts import (
    BASE,
    INDEX,
    Address,
    Field,
    Layout,
    Layouts,
    between,
    by_name,
    in_order,
    unsigned,
)
from mirls_backend.facets.limits import Limit
from mirls_backend.tables import Opcode

_BIT_COUNTS = Limit((*range(1, 9), 16, 24, 32).__contains__, "from 1 to 8, 16, 24 or 32")
_SMALL = between(0, 11)
# llc writes only assembly, where a short form and its long twin read the same, so both get the long range.
_FIELDS = (
    (r"(ASHR|SH[LR]|[SZ]EXT|MKMSK|INPW|OUTPW)_l?2?rus", (Field("bit count", limit=_BIT_COUNTS),)),
    (r"(LDW|STW|LDAW[FB])_l?2rus", (Field("displacement in words", _SMALL),)),
    (r"\w+_l?2?rus", (Field(allowed=_SMALL),)),
    (r"(LDW|STW|LDAW)[SDC]P_l?r?u6", (Field("displacement in words", unsigned(16)),)),
    (r"K?(ENT|RET|EXT|REST)SP_l?u6", (Field("words of stack", unsigned(16)),)),
    (r"(?!BR)\w+_l?r?u6", (Field(allowed=unsigned(16)),)),
    (r"(LDWCP|BLACP)_l?u10", (Field("displacement in words", unsigned(20)),)),
)
_ADDRESSES = (
    (r"(LD|ST)WFI", Address(1, 2, 4, 0)),
    (r"(LD|ST)W_2rus", Address(1, 2, 4, 0, scale=4)),
    # The base is the implicit `$sp`.
    (r"(LD|ST)WSP_l?ru6", Address(2, 1, 4, 0, scale=4)),
    (r"(LD|ST)W_l?3r", Address(1, None, 4, 0)),
    (r"LD16S_3r|ST16_l3r", Address(1, None, 2)),
    (r"LD8U_3r|ST8_l3r", Address(1, None, 1)),
)


class XCoreLayouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        fields = in_order(opcode, by_name(opcode, _FIELDS))
        address = by_name(opcode, _ADDRESSES)
        if address is None:
            return Layout(fields)
        if address.base == 1:
            fields = {1: BASE, 2: Field("displacement") if address.displacement else INDEX} | fields
        return Layout(fields, (address,))
