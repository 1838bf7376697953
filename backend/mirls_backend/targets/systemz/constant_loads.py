"""The loads of a constant. None of them changes the condition code."""

from collections.abc import Iterator, Sequence

from mirls_backend.facets.constant_loads import SO_FAR, Constant, ConstantLoads, Piece, signed
from mirls_backend.model import Function, Immediate, Instruction, RegisterOperand
from mirls_backend.tables import Opcode

_S16, _U16 = range(-(1 << 15), 1 << 15), range(1 << 16)
_S32, _U32 = range(-(1 << 31), 1 << 31), range(1 << 32)
_WORDS = range(_S32.start, _U32.stop)
# What each opcode holds, and how far it shifts that to the left. The shortest come first.
_WIDE_LOADS = {
    "LGHI": (_S16, 0),
    "LLILL": (_U16, 0),
    "LLILH": (_U16, 16),
    "LLIHL": (_U16, 32),
    "LLIHH": (_U16, 48),
    "LGFI": (_S32, 0),
    "LLILF": (_U32, 0),
    "LLIHF": (_U32, 32),
}
_WORD_LOADS = {"LHI": (_S16, 0), "IILF": (_WORDS, 0), "LHIMux": (_S16, 0), "IIFMux": (_WORDS, 0)}
_LOADS = _WIDE_LOADS | _WORD_LOADS


class SystemZConstantLoads(ConstantLoads):
    def loaded(self, instruction: Instruction) -> Constant | None:
        name = instruction.opcode.name
        written = instruction.immediate(1) if name in _LOADS else None
        if written is None:
            return None
        (values, shift), bits = _LOADS[name], 64 if name in _WIDE_LOADS else 32
        if written in values:
            return Constant(written << shift, bits)
        return Constant(None if shift else written, bits, stray=1)

    def ways(
        self, function: Function, load: Instruction | None, result: RegisterOperand, value: int, bits: int
    ) -> Iterator[Sequence[Piece]]:
        if bits == 64:
            yield _wide_load(value)
            return
        is_mux = load is not None and load.opcode.name.endswith("Mux")
        short, long = ("LHIMux", "IIFMux") if is_mux else ("LHI", "IILF")
        is_short = signed(value, 32) in _S16
        yield [Piece(short, [Immediate(signed(value, 32))]) if is_short else Piece(long, [Immediate(value)])]

    def in_ssa_form(self, pieces: Sequence[Piece]) -> Sequence[Piece]:
        high, low = pieces
        return [Piece("IMPLICIT_DEF"), Piece("IIHF64", [SO_FAR, *high.inputs]), low]

    def size(self, opcode: Opcode) -> int:
        return 4 if opcode.name in _LOADS and _LOADS[opcode.name][0] in (_S16, _U16) else 6


def _wide_load(value: int) -> list[Piece]:
    for name, (values, shift) in _WIDE_LOADS.items():
        bits = signed(value, 64) if values.start else value
        if bits >> shift in values and bits >> shift << shift == bits:
            return [Piece(name, [Immediate(bits >> shift)])]
    return [
        Piece("LLIHF", [Immediate(value >> 32)]),
        Piece("IILF64", [SO_FAR, Immediate(value & 0xFFFFFFFF)]),
    ]
