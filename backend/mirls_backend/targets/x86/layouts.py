"""X86's kinds of operand."""

from mirls_backend.facets.layouts import (
    BASE,
    Field,
    Layout,
    Layouts,
    between,
    bit_pattern,
    by_name,
    names,
)
from mirls_backend.facets.limits import Limit, among
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_grammar.lazy_pattern import lazy_pattern

_CONDITION = Field(
    "condition",
    between(0, 15),
    names(
        "`o`: overflow",
        "`no`: no overflow",
        "`b`: unsigned below",
        "`ae`: unsigned above or equal",
        "`e`: equal",
        "`ne`: not equal",
        "`be`: unsigned below or equal",
        "`a`: unsigned above",
        "`s`: negative",
        "`ns`: positive or zero",
        "`p`: even parity, or unordered",
        "`np`: odd parity, or ordered",
        "`l`: signed less",
        "`ge`: signed greater or equal",
        "`le`: signed less or equal",
        "`g`: signed greater",
    ),
)
_ROUNDING = Field("rounding", meanings=names("to nearest, ties to even", "down", "up", "towards zero"))
_DEFAULT_FLAGS = Field("default flags", between(0, 15))
_ADDRESS = (
    BASE,
    Field("scale", limit=among(1, 2, 4, 8, is_verified=True)),
    Field("index", may_be_absent=True),
    Field("displacement", between(-(2**31), 2**31 - 1, is_verified=True)),
    Field("segment", may_be_absent=True),
)
_BY_FORMAT = {
    encoding.IMM8: Field("", bit_pattern(8)),
    encoding.IMM16: Field("", bit_pattern(16)),
    encoding.IMM32: Field("", bit_pattern(32)),
    encoding.SIGNED_IMM32: Field("", between(-(2**31), 2**31 - 1)),
}
_COMPARISONS = [
    "eq",
    "lt",
    "le",
    "unord",
    "neq",
    "nlt",
    "nle",
    "ord",
    "eq_uq",
    "nge",
    "ngt",
    "false",
    "neq_oq",
    "ge",
    "gt",
    "true",
]
_SPECIAL = (
    (r"CMOV_\w+", [_CONDITION]),
    (r"MOV32ri64|ADD32ri_DB", [_BY_FORMAT[encoding.IMM32]]),
    (r"ADD64ri32_DB", [_BY_FORMAT[encoding.SIGNED_IMM32]]),
    (r"ENTER", [_BY_FORMAT[encoding.IMM16], _BY_FORMAT[encoding.IMM8]]),
    (r"V?CMP[PS][SDH]\w+", [Field("comparison", bit_pattern(8), names(*(f"`{c}`" for c in _COMPARISONS)))]),
)
_SIGN_EXTENDED_BYTE = lazy_pattern(
    r"(?:LOCK_)?(?:AD[CD]|AND|C?CMP|X?OR|S[BU]B|IMUL(?:ZU)?|PUSH)(16|32|64)[rm]*i8"
)


def _sign_extended_byte(bits: int) -> Field:
    def accepts(value: int) -> bool:
        return -128 <= value <= 127 or -128 <= value - (1 << bits) < 0

    return Field(limit=Limit(accepts, "from -128 to 127"))


class X86Layouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        start = encoding.address_start(opcode)
        fields = {} if start is None else dict(enumerate(_ADDRESS, start))
        plain = []
        for index, operand in enumerate(opcode.operands):
            if operand.kind == "immediate":
                plain.append(index)
            elif operand.kind == "target" and operand.register_class is None:
                fields[index] = _CONDITION if self._is_condition(operand.type) else _ROUNDING
        if plain:
            fields.update(zip(plain, self._immediates(opcode, len(plain)), strict=False))
        return Layout(fields)

    def _is_condition(self, operand_type: int) -> bool:
        jump = self.tables.opcode("JCC_1")
        return jump is not None and jump.operands[1].type == operand_type

    def _immediates(self, opcode: Opcode, count: int) -> list[Field]:
        if special := by_name(opcode, _SPECIAL):
            return special
        field = _BY_FORMAT.get(encoding.immediate_format(opcode), Field())
        if extended := _SIGN_EXTENDED_BYTE.match(opcode.name):
            field = _sign_extended_byte(int(extended[1]))
        if opcode.name.startswith(("CCMP", "CTEST")):
            return [*[field] * (count - 1), _DEFAULT_FLAGS]
        return [field]
