"""The loads of a constant. One instruction always does, and a 32-bit one clears the upper half."""

from collections.abc import Iterator, Sequence

from mirls_backend.facets.constant_loads import Constant, ConstantLoads, Piece, signed
from mirls_backend.model import Function, Immediate, Instruction, RegisterOperand
from mirls_backend.rewrites.operations import use
from mirls_backend.tables import Opcode

_WORDS = range(-(1 << 31), 1 << 32)
# The bits of each opcode's result, and the operands that it holds.
_LOADS = {
    "MOV32ri": (32, _WORDS),
    "MOV32ri64": (64, _WORDS),
    "MOV64ri32": (64, range(-(1 << 31), 1 << 31)),
    "MOV64ri": (64, range(-(1 << 63), 1 << 63)),
}
_SIZES = {"XOR32rr": 2, "MOV32r0": 2, "MOV32ri": 5, "MOV32ri64": 5, "MOV64ri32": 7, "MOV64ri": 10}


class X86ConstantLoads(ConstantLoads):
    least_size = 2

    def loaded(self, instruction: Instruction) -> Constant | None:
        name = instruction.opcode.name
        written = instruction.immediate(1) if name in _LOADS else None
        if written is None:
            return None
        bits, held = _LOADS[name]
        if written not in held:
            return Constant(written, bits, stray=1)
        return Constant(written % (1 << 32) if name == "MOV32ri64" else written, bits)

    def ways(
        self, function: Function, load: Instruction | None, result: RegisterOperand, value: int, bits: int
    ) -> Iterator[Sequence[Piece]]:
        part = result.physical.subregisters.get("sub_32bit") if result.physical and bits == 64 else None
        word = part or result.physical
        if value == 0 and word:
            yield [Piece("XOR32rr", [use(word, "undef")] * 2, part)]
        elif value == 0 and bits == 32:
            yield [Piece("MOV32r0")]
        if bits == 32 or (part and value < 1 << 32):
            yield [Piece("MOV32ri", [Immediate(signed(value, 32))], part)]
        elif value < 1 << 32:
            yield [Piece("MOV32ri64", [Immediate(value)])]
        else:
            is_short = signed(value, 64) == signed(value, 32)
            yield [Piece("MOV64ri32" if is_short else "MOV64ri", [Immediate(signed(value, 64))])]

    def size(self, opcode: Opcode) -> int:
        return _SIZES[opcode.name]
