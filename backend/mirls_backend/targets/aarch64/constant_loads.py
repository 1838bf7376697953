"""The loads of a constant: a move or a logical mask, and then whatever mends the other halfwords."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from mirls_backend.facets.constant_loads import SO_FAR, Constant, ConstantLoads, Piece, signed
from mirls_backend.model import Function, Immediate, Instruction, RegisterOperand
from mirls_backend.rewrites.operations import use
from mirls_backend.tables import Opcode
from mirls_backend.targets.aarch64 import logical

_HALFWORD = 0xFFFF
_LETTERS = {32: "W", 64: "X"}
_MOVES = {f"MOV{kind}{letter}i": bits for kind in "ZN" for bits, letter in _LETTERS.items()}
_PSEUDOS = {"MOVi32imm": 32, "MOVi64imm": 64}


class AArch64ConstantLoads(ConstantLoads):
    expanded = tuple(_PSEUDOS)

    def loaded(self, instruction: Instruction) -> Constant | None:
        name, written = instruction.opcode.name, instruction.immediate(1)
        if name in _PSEUDOS and written is not None:
            is_held = -(1 << _PSEUDOS[name] - 1) <= written < 1 << _PSEUDOS[name]
            return Constant(written, _PSEUDOS[name], stray=None if is_held else 1)
        if name in ("ORRWri", "ORRXri") and instruction.operands[1].text in ("$wzr", "$xzr"):
            bits = 32 if name == "ORRWri" else 64
            mask = _mask_of(instruction, bits)
            return None if mask is None else Constant(mask, bits)
        if name not in _MOVES or written is None:
            return None
        bits, shift = _MOVES[name], instruction.immediate(2)
        if shift is None or shift not in range(0, bits, 16):
            return None
        value = ~(written << shift) if name.startswith("MOVN") else written << shift
        if 0 <= written <= _HALFWORD:
            return Constant(signed(value, bits), bits)
        return Constant(None if shift else value, bits, stray=1)

    def continued(self, instruction: Instruction, constant: Constant) -> int | None:
        if instruction.opcode.name not in ("MOVKWi", "MOVKXi") or constant.value is None:
            return None
        half, shift = instruction.immediate(2), instruction.immediate(3)
        if (
            half is None
            or shift is None
            or not 0 <= half <= _HALFWORD
            or shift not in range(0, constant.bits, 16)
        ):
            return None
        return signed(constant.value & ~(_HALFWORD << shift) | half << shift, constant.bits)

    def ways(
        self, function: Function, load: Instruction | None, result: RegisterOperand, value: int, bits: int
    ) -> Iterator[Sequence[Piece]]:
        """Register 31 is the stack pointer to a logical mask, so the moves remain as a last resort."""
        moves = _by_moves(value, bits)
        others = [] if len(moves) == 1 else [*self._by_masks(result, value, bits, len(moves))]
        return iter(sorted([moves, *others], key=len))

    def size(self, opcode: Opcode) -> int:
        return 4

    def _by_masks(self, result: RegisterOperand, value: int, bits: int, most: int) -> Iterator[list[Piece]]:
        if (encoded := logical.encode(value, bits)) is not None:
            yield [self._mask(encoded, bits)]
            return
        word = result.physical.subregisters.get("sub_32") if result.physical else None
        if word and value >> 32 == 0:
            narrow = _by_moves(value, 32)
            if len(narrow) > 1 and (encoded := logical.encode(value, 32)) is not None:
                narrow = [self._mask(encoded, 32)]
            if len(narrow) == 1:
                yield [narrow[0]._replace(part=word)]
        if most < 3:
            return
        nearest = min(_masks(), key=lambda mask: len(_differences(mask, value, 64)))
        yield [self._mask(_masks()[nearest], 64), *_insertions(nearest, value, 64)]
        if found := _two_masks(value):
            name, first, second = found
            yield [self._mask(_masks()[first], 64), Piece(name, [SO_FAR, Immediate(_masks()[second])])]
        if value >> 32 == value & 0xFFFFFFFF:
            yield [*_by_moves(value >> 32, 64), Piece("ORRXrs", [SO_FAR, SO_FAR, Immediate(32)])]

    def _mask(self, encoded: int, bits: int) -> Piece:
        zero = self.tables.register(f"{_LETTERS[bits].lower()}zr")
        return Piece(f"ORR{_LETTERS[bits]}ri", [use(zero), Immediate(encoded)])


def _mask_of(instruction: Instruction, bits: int) -> int | None:
    encoded = instruction.immediate(2)
    return None if encoded is None else logical.decode(encoded, bits)


def _by_moves(value: int, bits: int) -> list[Piece]:
    """`MOVZ` leaves zeros in the other halfwords and `MOVN` ones, so whichever are more come for free."""
    ones = (1 << bits) - 1
    filling = min(0, ones, key=lambda filling: len(_differences(filling, value, bits)))
    shift = next(iter(_differences(filling, value, bits)), 0)
    half = (value ^ filling) >> shift & _HALFWORD
    first = Piece(f"MOV{'N' if filling else 'Z'}{_LETTERS[bits]}i", [Immediate(half), Immediate(shift)])
    return [first, *_insertions(filling ^ half << shift, value, bits)]


def _differences(start: int, value: int, bits: int) -> list[int]:
    """The shifts of the halfwords that differ."""
    return [shift for shift in range(0, bits, 16) if (start ^ value) >> shift & _HALFWORD]


def _insertions(start: int, value: int, bits: int) -> list[Piece]:
    return [
        Piece(f"MOVK{_LETTERS[bits]}i", [SO_FAR, Immediate(value >> shift & _HALFWORD), Immediate(shift)])
        for shift in _differences(start, value, bits)
    ]


def _two_masks(value: int) -> tuple[str, int, int] | None:
    """An opcode, and two masks of which it makes the value."""
    ones = (1 << 64) - 1
    if first := next((mask for mask in _masks() if mask ^ value in _masks()), None):
        return "EORXri", first, first ^ value
    if union := _as_union(value):
        return "ORRXri", *union
    # The complement of a mask is a mask.
    union = _as_union(value ^ ones)
    return ("ANDXri", union[0] ^ ones, union[1] ^ ones) if union else None


def _as_union(value: int) -> tuple[int, int] | None:
    largest: list[int] = []
    for mask in sorted((mask for mask in _masks() if not mask & ~value), key=int.bit_count, reverse=True):
        if all(mask & ~other for other in largest):
            largest.append(mask)
    return next(((first, second) for first in largest for second in largest if first | second == value), None)


@cache
def _masks() -> Mapping[int, int]:
    """Every 64-bit one, with its least encoding."""
    decoded = ((logical.decode(encoded, 64), encoded) for encoded in reversed(range(1 << 13)))
    return {mask: encoded for mask, encoded in decoded if mask is not None}
