"""What the rest of this folder asks about a GPU and its opcodes."""

from collections.abc import Callable

from mirls_backend.facets import Facet
from mirls_backend.model import Instruction, Target
from mirls_backend.tables import Opcode

# Bits of an opcode's TSFlags. Those that tell an encoding are the same in every release.
SALU, VALU, SOP1, SOP2, SOPC, SOPK, SOPP, VOP1, VOP2, VOPC, VOP3 = (1 << bit for bit in range(11))
VOP3P, VINTRP, SDWA, DPP = (1 << bit for bit in range(12, 16))
MUBUF, MTBUF, SMEM, MIMG, VIMAGE, VSAMPLE, EXPORT, FLAT, DS, SPILL = (1 << bit for bit in range(17, 27))
LDS_DIRECT, VINTERP = 1 << 28, 1 << 29
COUNTS_ON_LGKM = 1 << 34
GATHER4 = 1 << 37
SELECTS_RESULT_HALF = 1 << 42
PACKED = 1 << 49
D16_BUFFER = 1 << 50
GLOBAL = 1 << 51
MATRIX = 1 << 54
SCRATCH = 1 << 56
ATOMIC = 3 << 57
WMMA = 1 << 59
TIED_SOURCE_NOT_READ = 1 << 60
GWS = 1 << 62
SWMMAC = 1 << 63
IMAGE = MIMG | VIMAGE | VSAMPLE
BUFFER = MUBUF | MTBUF

_GENERATIONS = {
    "gfx13": 13,
    "gfx12": 12,
    "gfx11": 11,
    "gfx10": 10,
    "gfx9": 9,
    "volcanic-islands": 8,
    "sea-islands": 7,
    "southern-islands": 6,
}
_SOURCES = ("src0", "src1", "src2", "src0X", "vsrc1X", "src0Y", "vsrc1Y")


class Isa(Facet):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self.features = self.tables.features
        self.generation = next((n for name, n in _GENERATIONS.items() if name in self.features), 0)
        """6 for GFX6 and so on. 0 if no GPU is named: llc then verifies as for the oldest."""
        self.gpu = f"`{self.tables.cpu}`" if self.generation and self.tables.cpu else "the default GPU"
        self._positions: dict[Opcode, dict[str, int]] = {}
        self._names: dict[Opcode, tuple[str, ...]] = {}
        self._sources: dict[Opcode, tuple[int, ...]] = {}

    def has(self, *features: str) -> bool:
        """Whether the GPU is known to have one of them."""
        return self.target.is_cpu_known and not self.features.isdisjoint(features)

    def lacks(self, feature: str) -> bool:
        """Whether it is known not to. Of a guessed GPU, neither this nor `has` is true."""
        return self.target.is_cpu_known and feature not in self.features

    def positions(self, opcode: Opcode) -> dict[str, int]:
        """Its operands by LLVM's names for them."""
        positions = self._positions.get(opcode)
        if positions is None:
            positions = self._positions[opcode] = self.tables.named_operands(opcode)
        return positions

    def names(self, opcode: Opcode) -> tuple[str, ...]:
        """One for each described operand, also for the rare ones that `positions` lacks."""
        names = self._names.get(opcode)
        if names is None:
            known = {index: name for name, index in self.positions(opcode).items()}
            found = [known.get(index, "") for index in range(len(opcode.operands))]
            if "" in found and not (opcode.is_target_independent or opcode.is_generic):
                from mirls_backend.targets.amdgpu.unnamed import with_gaps_filled

                found = with_gaps_filled(opcode, found)
            names = self._names[opcode] = tuple(found)
        return names

    def name_at(self, opcode: Opcode, index: int) -> str:
        names = self.names(opcode)
        return names[index] if index < len(names) else ""

    def among(self, opcode: Opcode, *names: str) -> tuple[int, ...]:
        """The positions of those of the operands that the opcode has."""
        positions = self.positions(opcode)
        return tuple(positions[name] for name in names if name in positions)

    def sources(self, opcode: Opcode) -> tuple[int, ...]:
        sources = self._sources.get(opcode)
        if sources is None:
            sources = self._sources[opcode] = self.among(opcode, *_SOURCES)
        return sources

    def value(self, instruction: Instruction, name: str) -> int:
        """The immediate of that name; 0 if there is none."""
        index = self.positions(instruction.opcode).get(name)
        return 0 if index is None else instruction.immediate(index) or 0


def encoded_as(flags: int) -> Callable[[Opcode, Target], int]:
    """For a check that applies to the opcodes with any of these flags."""
    return lambda opcode, _: opcode.ts_flags & flags
