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

CONDITIONS = names(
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
)
CONDITION_NAMES = tuple(meaning.split("`")[1] for meaning in CONDITIONS.values())
ROUNDINGS = names(
    "`{rn-sae}`: round to nearest, ties to even",
    "`{rd-sae}`: round down, toward -infinity",
    "`{ru-sae}`: round up, toward +infinity",
    "`{rz-sae}`: round toward zero",
)
_CONDITION = Field("condition", between(0, 15), CONDITIONS)
_ROUNDING = Field("rounding", between(0, 3), ROUNDINGS)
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
_SPECIAL = (
    (r"CMOV_\w+", [_CONDITION]),
    (r"MOV32ri64|ADD32ri_DB", [_BY_FORMAT[encoding.IMM32]]),
    (r"ADD64ri32_DB", [_BY_FORMAT[encoding.SIGNED_IMM32]]),
    (r"ENTER", [_BY_FORMAT[encoding.IMM16], _BY_FORMAT[encoding.IMM8]]),
    (r"TCRETURNdi(64)?cc", [Field(), _CONDITION]),
    (r"TAILJMPd(64)?_CC|JCC_SELF", [_CONDITION]),
)
_PART_BITS = {
    "w": 16,
    "d": 32,
    "ps": 32,
    "q": 64,
    "128": 128,
    "32x4": 128,
    "64x2": 128,
    "32x8": 256,
    "64x4": 256,
}
_SIGN_EXTENDED_BYTE = lazy_pattern(
    r"(?:LOCK_)?(?:AD[CD]|AND|C?CMP|X?OR|S[BU]B|IMUL(?:ZU)?|PUSH)(16|32|64)[rm]*i8"
)


def _sign_extended_byte(bits: int) -> Field:
    def accepts(value: int) -> bool:
        return -128 <= value <= 127 or -128 <= value - (1 << bits) < 0

    return Field(limit=Limit(accepts, "from -128 to 127"))


def _vector_immediate(opcode: Opcode) -> Field:
    """A whole byte, unless other values name no comparison, element or mode."""
    operation, bits = encoding.operation(opcode), encoding.vector_bits(opcode)
    if operation.startswith("cmp"):
        return Field("comparison", between(0, 7 if encoding.scheme(opcode) == encoding.LEGACY else 31))
    if operation.startswith(("pcmp", "pcom")) and "str" not in operation:
        return Field("comparison", between(0, 7))
    if operation.startswith(("round", "permil2")):
        return Field("", between(0, 15))
    if operation.startswith(("pextr", "pinsr", "extract", "insertf", "inserti")) and bits > 64:
        size = next((size for ending, size in _PART_BITS.items() if operation.endswith(ending)), 8)
        return Field("lane", between(0, bits // size - 1))
    return _BY_FORMAT[encoding.IMM8]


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
        if encoding.is_vector(opcode):
            return [_vector_immediate(opcode)] * count
        if special := by_name(opcode, _SPECIAL):
            return special
        field = _BY_FORMAT.get(encoding.immediate_format(opcode), Field())
        if extended := _SIGN_EXTENDED_BYTE.match(opcode.name):
            field = _sign_extended_byte(int(extended[1]))
        if opcode.name.startswith(("CCMP", "CTEST")):
            return [*[field] * (count - 1), _DEFAULT_FLAGS]
        return [field]
