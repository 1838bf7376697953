"""The constants that a source operand can hold.

An inline constant fits the operand's own field. Any other number is a literal, which takes a further word.
"""

import struct
from functools import cache
from typing import Literal

from mirls_backend.facets import Facet
from mirls_backend.model import Target
from mirls_backend.tables import Opcode, OperandInfo
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_grammar.named_tuple import NamedTuple

Takes = Literal["literal", "inline", "only-inline", "only-literal", "constant"]


class Source(NamedTuple):
    format: str
    """`b32`, `i64`, `f64`, `i16`, `f16` or `bf16`; with `v2` in front for a packed pair. `halves` is two
    32-bit constants that are moved one by one."""
    takes: Takes
    """`literal`: a register or any constant. `inline`: a register or an inline constant. The rest take no
    register, and `only-literal` spends a word even on a small number."""


# LLVM numbers its operand types anew in each release, so each is learnt from an operand that has it.
_EXAMPLES: dict[Takes, str] = {
    "literal": """
        b32 S_MOV_B32 src0, b32 V_ADD_F32_e32 src0, v2i32 V_PK_MOV_B32 src0, b32 V_PK_ADD_F32 src0,
        i64 S_MOV_B64 src0, f64 V_ADD_F64_e64 src0, i16 V_ADD_U16_e32 src0, f16 V_ADD_F16_e32 src0,
        bf16 V_CVT_F32_BF16_e32 src0, v2i16 V_PK_ADD_U16 src0, v2f16 V_PK_ADD_F16 src0,
        v2f16 V_PK_FMAC_F16_e32 src0, v2bf16 V_DOT2_F32_BF16 src0, v2i64 V_PK_ADD_NC_U64 src0,
        v2f64 V_PK_ADD_F64 src0""",
    "inline": """
        b32 V_OR_B32_sdwa src0, b32 V_ADD_F32_sdwa src0, b32 V_MFMA_I32_4X4X4I8_e64 src2,
        b32 V_MFMA_F32_4X4X1F32_e64 src2, i64 S_CBRANCH_G_FORK src0, f64 V_MFMA_F64_4X4X4F64_e64 src2,
        f64 V_MFMA_F64_4X4X4F64_vgprcd_e64 src2, i16 V_ADD_U16_sdwa src0, f16 V_ADD_F16_sdwa src0,
        bf16 V_DOT2_BF16_BF16_e64_dpp src2, v2f16 V_DOT2_F32_F16_dpp src1, v2bf16 V_DOT2_F32_BF16_dpp src1""",
    "only-inline": "b32 S_BARRIER_SIGNAL_IMM src0",
    "constant": "halves AV_MOV_B64_IMM_PSEUDO src0",
    "only-literal": "b32 V_MADAK_F32 imm, f16 V_MADAK_F16 imm, f64 V_FMAAK_F64 imm",
}
INVERSE_TWO_PI = "1/(2π)"
_INVERSE_TWO_PI_BITS = {"b32": 0x3E22F983, "f64": 0x3FC45F306DC9C882, "f16": 0x3118, "bf16": 0x3E22}
_FLOATS_OF = {
    "i64": "f64",
    "v2i64": "f64",
    "v2f64": "f64",
    "v2i32": "b32",
    "v2i16": "b32",
    "v2f16": "f16",
    "v2bf16": "bf16",
}
INLINE_WORDS = "-16 to 64, or the bits of ±0.5, ±1.0, ±2.0 or ±4.0"


def signed(value: int, bits: int) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


@cache
def inline_floats(format: str) -> dict[int, str]:
    format = _FLOATS_OF.get(format, format)
    if format == "i16":
        return {}
    code, dropped = {"b32": (">f", 0), "f64": (">d", 0), "f16": (">e", 0), "bf16": (">f", 16)}[format]
    numbers = (sign * size for size in (0.5, 1.0, 2.0, 4.0) for sign in (1, -1))
    floats = {int.from_bytes(struct.pack(code, number)) >> dropped: str(number) for number in numbers}
    return floats | {_INVERSE_TWO_PI_BITS[format]: INVERSE_TWO_PI}


_SOURCES: dict[object, dict[int, Source]] = {}
"""By vocabulary and operand type."""


class Constants(Facet):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._isa = Isa.of(target)
        self._sources = _SOURCES.get(self.tables.vocabulary) or self._learn_sources()

    def _learn_sources(self) -> dict[int, Source]:
        sources = _SOURCES[self.tables.vocabulary] = {}
        for takes, examples in _EXAMPLES.items():
            for format, name, operand in map(str.split, examples.split(",")):
                opcode = self.tables.opcode(name)
                for index in self._isa.among(opcode, operand) if opcode else ():
                    if opcode and opcode.operands[index].kind == "target":
                        sources.setdefault(opcode.operands[index].type, Source(format, takes))
        return sources

    def source(self, operand: OperandInfo) -> Source | None:
        return self._sources.get(operand.type)

    def inline_name(self, value: int, format: str) -> str | None:
        """How the inline constant with these bits is written, such as `-4.0`; None if there is none."""
        if format == "halves":
            low, high = (self.inline_name(half, "b32") for half in (value, value >> 32))
            return low and high and f"pair {low}, {high}"
        has_inverse = not self._isa.lacks("inv-2pi-inline-imm")
        bits = 64 if format.endswith("64") or format == "i16" else 16 if format in ("f16", "bf16") else 32
        if bits == 16 and not (-0x8000 <= value <= 0xFFFF and has_inverse):
            return None
        if -16 <= signed(value, bits) <= 64:
            return str(signed(value, bits))
        name = inline_floats(format).get(value % (1 << bits))
        return None if name == INVERSE_TWO_PI and not (has_inverse or format.startswith("v2")) else name

    def is_literal(self, opcode: Opcode, index: int, value: int) -> bool:
        source = self.source(opcode.operands[index])
        if source is None:
            return False
        return source.takes == "only-literal" or self.inline_name(value, source.format) is None
