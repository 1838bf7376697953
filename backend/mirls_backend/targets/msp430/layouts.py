"""MSP430's operands, which an opcode's name spells out: `ADD16mi` adds an immediate to a word in memory."""

from mirls_backend.facets.layouts import (
    BASE,
    Address,
    Field,
    Layout,
    Layouts,
    between,
    bit_pattern,
    by_name,
    immediate_positions,
)
from mirls_backend.facets.limits import Limit
from mirls_backend.tables import Opcode
from mirls_grammar.lazy_pattern import lazy_pattern

_CONDITIONS = (
    "equal", "not equal", "carry set (unsigned greater or equal)", "carry clear (unsigned less)",
    "greater or equal", "less", "negative",
)  # fmt: skip
_CONDITION = Field("condition", between(0, 6), dict(enumerate(_CONDITIONS)))
_DISPLACEMENT = Field("displacement", bit_pattern(16))
_GENERATED = Field("generated constant", limit=Limit((-1, 0, 1, 2, 4, 8).__contains__, "-1, 0, 1, 2, 4 or 8"))
_LAST_OPERAND = (
    (r"JCC|Select\d+", _CONDITION),
    (r"\w+(8|16)[rm]?c", _GENERATED),
    (r"\w+8[rm]i", Field("value", bit_pattern(8))),
    (r"\w+16[rm]?i|Bi|CALLi", Field("value", bit_pattern(16))),
)
_READ, _WRITTEN, _BOTH = (True, False), (False, True), (True, True)
_MEMORY = lazy_pattern(r"([A-Z]+)(8|16)?(m[a-z]?|rm8?)")


class Msp430Layouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        last = by_name(opcode, _LAST_OPERAND)
        fields = {len(opcode.operands) - 1: last} if last else {}
        memory = _MEMORY.fullmatch(opcode.name)
        if memory is None:
            return Layout(fields)
        operation, bits, modes = memory.groups()
        size = 1 if bits == "8" or modes == "rm8" else 2
        is_only_read = modes.startswith("r") or operation in ("BIT", "CMP", "B", "CALL")
        first = _READ if is_only_read else _WRITTEN if operation == "MOV" else _BOTH
        data = {"rm": 0, "mr": 2}.get(modes) if operation == "MOV" else None
        addresses = []
        for index, directions in zip(
            immediate_positions(opcode), (first, _READ)[: modes.count("m")], strict=False
        ):
            fields |= {index - 1: BASE, index: _DISPLACEMENT}
            addresses.append(Address(index - 1, index, size, data, directions=directions))
        return Layout(fields, tuple(addresses))
