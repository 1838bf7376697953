"""The loads of a constant. Each is found backwards, from the instructions that may come last."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from mirls_backend.facets.constant_loads import SO_FAR, Constant, ConstantLoads, Piece, signed
from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.model.compilation import surely_has
from mirls_backend.rewrites.operations import use
from mirls_backend.tables import Opcode
from mirls_backend.targets.riscv.word_size import word_bits

_Move = tuple[str, int | None]
"""An opcode and its immediate. Without one, it is a shift and add of the value so far, or its low word."""
_Moves = tuple[_Move, ...]

_FROM_ZERO = ("ADDI", "ADDIW", "ORI", "XORI")
_ALL_BITS, _LOW_WORD = (1 << 64) - 1, (1 << 32) - 1
_FACTORS = {"SH1ADD": 3, "SH2ADD": 5, "SH3ADD": 9}


class RiscvConstantLoads(ConstantLoads):
    expanded = ("PseudoLI", "PseudoMovImm")

    @property
    def _bits(self) -> int:
        return 64 if "64" in self.tables.arch else 32

    def loaded(self, instruction: Instruction) -> Constant | None:
        name = instruction.opcode.name
        if name in _FROM_ZERO:
            written = instruction.immediate(2) if instruction.operands[1].text == "$x0" else None
            if written is None or _fits(written, 12):
                return None if written is None else Constant(written, self._bits)
            is_word = name == "ADDIW" and 0 <= written <= _LOW_WORD
            return Constant(signed(written, 32) if is_word else written, self._bits, stray=2)
        written = instruction.immediate(1) if name == "LUI" or name in self.expanded else None
        if written is None or name != "LUI":
            return None if written is None else Constant(written, self._bits)
        is_held = 0 <= written < 1 << 20
        return (
            Constant(signed(written << 12, 32), self._bits)
            if is_held
            else Constant(None, self._bits, stray=1)
        )

    def continued(self, instruction: Instruction, constant: Constant) -> int | None:
        name, operand, (value, bits, _) = instruction.opcode.name, instruction.immediate(2), constant
        if operand is None or value is None:
            return None
        if name in _FROM_ZERO and _fits(operand, 12):
            result = {"ORI": value | operand, "XORI": value ^ operand}.get(name, value + operand)
            return signed(result, 32 if name == "ADDIW" else bits)
        if name in ("SLLI", "SRLI") and 0 <= operand < bits:
            return signed(value << operand if name == "SLLI" else value % (1 << bits) >> operand, bits)
        return None

    def ways(
        self, function: Function, load: Instruction | None, result: RegisterOperand, value: int, bits: int
    ) -> Iterator[Sequence[Piece]]:
        value, width = signed(value, bits), word_bits(function)
        extensions = frozenset(each for each in ("zba", "zbb", "zbs") if surely_has(function, each))
        moves = _shortest(value, extensions) if width == 64 or _fits(value, 32) else ()
        if width == 32 or (width is None and _fits(value, 32)):
            # Only where the register has more bits must the sum be cut back to 32.
            moves = tuple(("ADDI" if name == "ADDIW" and width else name, n) for name, n in _word(value))
        if moves:
            yield [self._piece(move, is_first=not place) for place, move in enumerate(moves)]

    def size(self, opcode: Opcode) -> int:
        return 4

    def _piece(self, move: _Move, *, is_first: bool) -> Piece:
        (name, immediate), zero = move, use(self.tables.register("x0"))
        second: Operand = (
            Immediate(immediate) if immediate is not None else zero if name == "ADD_UW" else SO_FAR
        )
        return Piece(name, [second] if name == "LUI" else [zero if is_first else SO_FAR, second])


def _fits(value: int, bits: int) -> bool:
    return signed(value, bits) == value


def _trailing_zeros(value: int) -> int:
    return (value & -value).bit_length() - 1


def _word(value: int) -> _Moves:
    low = signed(value, 12)
    if low == value:
        return (("ADDI", low),)
    upper: _Moves = (("LUI", (value - low) >> 12 & 0xFFFFF),)
    return (*upper, ("ADDI" if _fits(value - low, 32) else "ADDIW", low)) if low else upper


@lru_cache(maxsize=256)
def _shortest(value: int, extensions: frozenset[str]) -> _Moves:
    """On RV64. Up to two last instructions are tried that would not bring a longer search to an end."""
    best = _by_shifts(value, extensions)
    if len(best) <= 2:
        return best
    for start, last in _finishes(value, extensions):
        best = min(best, (*_by_shifts(start, extensions), *last), key=len)
    low = signed(value, 12)
    for start, last in _finishes(signed(value - low, 64), extensions) if low and len(best) > 3 else ():
        best = min(best, (*_by_shifts(start, extensions), *last, ("ADDI", low)), key=len)
    return best


@lru_cache(maxsize=4096)
def _by_shifts(value: int, extensions: frozenset[str]) -> _Moves:
    """Takes off the low 12 bits with an addition, and the zeros at the end with a shift."""
    is_single_bit = (value & _ALL_BITS).bit_count() == 1
    if "zbs" in extensions and is_single_bit and (value == 0x800 or not _fits(value, 32)):
        return (("BSETI", _trailing_zeros(value)),)
    if _fits(value, 32):
        return _word(value)
    if low := signed(value, 12):
        added = (*_by_shifts(signed(value - low, 64), extensions), ("ADDI", low))
        return added if value & 1 else min(added, _by_last_shift(value, extensions), key=len)
    return _by_last_shift(value, extensions)


def _by_last_shift(value: int, extensions: frozenset[str]) -> _Moves:
    zeros, found = _trailing_zeros(value), []
    # `LUI` supplies 12 of the zeros by itself.
    for shift in (zeros, zeros - 12):
        if shift == zeros or (shift > 0 and _fits(value >> shift, 32)):
            found.append((*_by_shifts(value >> shift, extensions), ("SLLI", shift)))
        if "zba" in extensions and shift > 0 and (value & _ALL_BITS) >> shift <= _LOW_WORD:
            found.append((*_word(signed(value >> shift, 32)), ("SLLI_UW", shift)))
    return min(found, key=len)


def _finishes(value: int, extensions: frozenset[str]) -> Iterator[tuple[int, _Moves]]:
    """Other values, each with the instructions that make this one of it."""
    positive, inversion = (value, ()) if value > 0 else (~value, (("XORI", -1),))
    shift = 64 - positive.bit_length()
    for filling in ((1 << shift) - 1, 0):
        yield signed(positive << shift | filling, 64), (("SRLI", shift), *inversion)
    yield ~value, (("XORI", -1),)
    if low := value & 0xFFF:
        # The other multiple of 2048 may end in more zeros.
        for addend in (low - 0x800, low & 0x7FF):
            yield signed(value - addend, 64), (("ADDI", addend),)
    yield from _extended_finishes(value, extensions)


def _extended_finishes(value: int, extensions: frozenset[str]) -> Iterator[tuple[int, _Moves]]:
    if "zba" in extensions:
        if 0 <= value <= _LOW_WORD:
            yield signed(value, 32), (("ADD_UW", None),)
        yield from (
            (value // factor, ((name, None),)) for name, factor in _FACTORS.items() if not value % factor
        )
    if "zbb" in extensions:
        for distance in range(1, 64):
            rotated = signed(value << distance | (value & _ALL_BITS) >> 64 - distance, 64)
            if _fits(rotated, 32):
                yield rotated, (("RORI", distance),)
    if "zbs" in extensions:
        for name, start in (("BSETI", value & 0x7FFFFFFF), ("BCLRI", value | -1 << 31)):
            places = [place for place in range(31, 64) if (value ^ start) >> place & 1]
            yield start, tuple((name, place) for place in places)
