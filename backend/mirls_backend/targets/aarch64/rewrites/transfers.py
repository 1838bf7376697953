"""The loads and stores whose address is a base and a constant, as parts of a name and as offsets."""

from functools import cache

from mirls_backend.analyses.memory import Location, location_at
from mirls_backend.model import Function, Instruction
from mirls_backend.model.compilation import exception_model
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.targets.aarch64.addresses import transfer
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

UNSCALED_OFFSETS = range(-256, 256)

_SINGLE = lazy_pattern(r"(LD|ST)(?:R(\w+)ui|UR(\w+)i)")
_PREFETCHES = ("PRFMui", "PRFUMi")


class Family(NamedTuple):
    """The opcodes that move the same data in the same direction."""

    verb: str
    """`LD`, `ST` or `PRF`."""
    data: str
    """As in the opcode: `X`, `BB`, `SW`."""
    size: int

    @property
    def scaled(self) -> str:
        return "PRFMui" if self.verb == "PRF" else f"{self.verb}R{self.data}ui"

    @property
    def unscaled(self) -> str:
        return "PRFUMi" if self.verb == "PRF" else f"{self.verb}UR{self.data}i"

    @property
    def paired(self) -> str | None:
        return f"{self.verb}P{self.data}i" if self.data in ("W", "X", "S", "D", "Q", "SW") else None

    @property
    def scaled_offsets(self) -> range:
        return range(0, 4096 * self.size, self.size)

    @property
    def paired_offsets(self) -> range:
        return range(-64 * self.size, 64 * self.size, self.size)


@cache
def family_of(name: str) -> Family | None:
    """Of an opcode for one register, scaled or unscaled."""
    if name in _PREFETCHES:
        return Family("PRF", "", 8)
    found, moved = _SINGLE.fullmatch(name), transfer(name)
    return Family(found[1], found[2] or found[3], moved.size) if found and moved else None


def place_of(function: Function, instruction: Instruction, family: Family) -> Location | None:
    """None if its offset is a symbol."""
    units = instruction.immediate(2)
    unit = family.size if instruction.opcode.name == family.scaled else 1
    return location_at(function, instruction, 1, None if units is None else units * unit, None, family.size)


def frame_flags(instruction: Instruction) -> set[str]:
    return {flag for flag in instruction.operation.flags if flag.startswith("frame-")}


def refuse_if_unwound_by_count(function: Function, instruction: Instruction) -> None:
    if frame_flags(instruction) and exception_model(function) == "windows":
        raise Unsafe("Windows has one unwind code for each instruction of a prologue or epilogue")
