"""How many registers of each file a function may use.

The waves that run together on one SIMD unit share its registers. So the fewest waves that a function must
allow set its budget, and the most that it can reach set how far an attribute may lower that.
"""

from collections.abc import Iterator
from functools import lru_cache

from mirls_backend.facets import Facet
from mirls_backend.model import Function, Target
from mirls_backend.model.compilation import attributes_of, convention_of
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_grammar.named_tuple import NamedTuple

_SMALL_GROUP_SHADERS = ("amdgpu_vs", "amdgpu_ls", "amdgpu_hs", "amdgpu_es", "amdgpu_gs", "amdgpu_ps")
_KERNELS = ("amdgpu_kernel", "spir_kernel")
_LARGEST_GROUP = 1024
_FILE_SIZE = 256
_MOST_INPUT_SCALARS = 40
_TRAP_SCALARS = 16
_SCALARS_WITH_INIT_BUG = 96
_UNLIMITED = 2**32 - 1


class Budget(NamedTuple):
    scalar: int
    vector: int
    accumulator: int


class _Request(NamedTuple):
    """All that a budget depends on, besides the GPU."""

    convention: str
    group_sizes: tuple[int, ...]
    waves: tuple[int, ...]
    shared_bytes: tuple[int, ...]
    scalars: tuple[int, ...]
    vectors: tuple[int, ...]
    accumulators: tuple[int, ...]
    block_size: tuple[int, ...]


_ATTRIBUTES = (
    "amdgpu-flat-work-group-size", "amdgpu-waves-per-eu", "amdgpu-lds-size", "amdgpu-num-sgpr",
    "amdgpu-num-vgpr", "amdgpu-agpr-alloc", "amdgpu-dynamic-vgpr-block-size",
)  # fmt: skip


def _numbers(text: str) -> tuple[int, ...]:
    try:
        return tuple(int(part, 0) for part in text.split(",") if part.strip())
    except ValueError:
        return ()


def _round_down(count: int, step: int) -> int:
    return count // step * step


def _groups_of(count: int, size: int) -> int:
    return -(-count // size)


class Budgets(Facet):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        isa = self._isa = Isa.of(target)
        self._version = self.tables.llvm_version
        self._generation = isa.generation
        is_recent = isa.generation >= 10
        self.lanes = 32 if isa.has("wavefrontsize32") or (is_recent and isa.lacks("wavefrontsize64")) else 64
        self._is_unified = isa.has("gfx90a-insts")
        """Vector registers and accumulators come from one file."""
        self._is_paired = is_recent and isa.lacks("cumode")
        """A work-group has two compute units to itself."""
        has_four_units = self._is_paired or (isa.has("gfx1250-insts") and self._version >= 22)
        self._units = 2 if is_recent and not has_four_units else 4
        self._most_waves = (
            8 if self._is_unified else 16 if isa.has("gfx10-3-insts") else 20 if is_recent else 10
        )
        self._bounds = lru_cache(maxsize=64)(self._find_bounds)

    def of_function(self, function: Function) -> tuple[Budget, Budget]:
        """The least and the most that it may be. They differ where that depends on what MIR does not say."""
        attributes = attributes_of(function)
        return self._bounds(convention_of(function), *map(attributes.get, _ATTRIBUTES))

    def _find_bounds(self, convention: str, *attributes: str | None) -> tuple[Budget, Budget]:
        request = _Request(convention, *(_numbers(text or "") for text in attributes))
        files = [*zip(*self._candidates(request), strict=True)]
        return Budget(*map(min, files)), Budget(*map(max, files))

    def _candidates(self, request: _Request) -> Iterator[Budget]:
        for fewest, most in self._waves(request):
            for scalar in self._scalars(request, fewest, most):
                for vector, accumulator in self._split(request, self._vectors(request, fewest, most)):
                    yield Budget(scalar, vector, accumulator)

    def _waves(self, request: _Request) -> Iterator[tuple[int, int]]:
        """The fewest and the most waves on a unit."""
        sizes = request.group_sizes
        if len(sizes) != 2 or not 1 <= sizes[0] <= sizes[1] <= _LARGEST_GROUP:
            sizes = 1, self.lanes if request.convention in _SMALL_GROUP_SHADERS else _LARGEST_GROUP
        smallest, largest = (_groups_of(size, self.lanes) for size in sizes)
        low, high = (*(request.waves or (1,)), self._most_waves)[:2]
        for ceiling in self._ceilings(request, smallest, largest):
            floor = min(_groups_of(largest, self._units), ceiling)
            is_granted = floor <= low <= ceiling and high <= self._most_waves
            # Before LLVM 21, a maximum of 0 meant none.
            if is_granted and (low <= high or (high == 0 and self._version < 21)):
                yield low, min(high, ceiling)
            else:
                yield floor, ceiling

    def _ceilings(self, request: _Request, smallest: int, largest: int) -> range:
        """The waves that fit on a unit, with groups of so many waves. llc estimates it from the two ends."""
        if self._version < 21:
            return range(self._most_waves, self._most_waves + 1)
        slots, barriers = self._most_waves * self._units, 32 if self._is_paired else 16
        with_memory = self._shared_memory() // max((*request.shared_bytes, 1)[0], 1)

        def groups(waves: int) -> int:
            return min(with_memory, slots // waves, slots if waves == 1 else barriers)

        surely = max(smallest * groups(smallest), largest * groups(largest))
        at_best = min(slots, largest * groups(smallest))
        return range(max(_groups_of(surely, self._units), 1), max(_groups_of(at_best, self._units), 1) + 1)

    def _shared_memory(self) -> int:
        sizes = (name.partition("localmemorysize")[2] for name in self.tables.features)
        return max((int(size) for size in sizes if size.isdecimal()), default=32768) * (1 + self._is_paired)

    def _scalars(self, request: _Request, fewest: int, most: int) -> Iterator[int]:
        if self._generation >= 10:
            limit, addressable, least = 108, 106, 0
        else:
            limit = min(
                self._scalar_share(fewest), 112 if self._generation >= 8 else self._addressable_scalars
            )
            addressable = min(limit, self._addressable_scalars)
            has_floor = 0 < most < self._most_waves
            least = min(self._scalar_share(most + 1) + 1, self._addressable_scalars) if has_floor else 0
        asked = (*request.scalars, 0)[0]
        # A request is raised to hold the inputs that arrive in registers.
        for count in {asked, max(asked, _MOST_INPUT_SCALARS)}:
            for special in self._special_scalars(request):
                granted = count if asked > special and least <= count <= limit else limit
                if self._isa.has("sgpr-init-bug"):
                    granted = _SCALARS_WITH_INIT_BUG
                yield min(granted - special, addressable)

    @property
    def _addressable_scalars(self) -> int:
        return (
            _SCALARS_WITH_INIT_BUG
            if self._isa.has("sgpr-init-bug")
            else 102
            if self._generation >= 8
            else 104
        )

    def _scalar_share(self, waves: int) -> int:
        total, granule = (800, 16) if self._generation >= 8 else (512, 8)
        has_handler = self.tables.os == "amdhsa" or self._isa.has("trap-handler")
        return _round_down(total // waves - _TRAP_SCALARS * has_handler, granule)

    def _special_scalars(self, request: _Request) -> set[int]:
        """How many of the budget go to `$vcc`, and to the flat scratch and XNACK registers above it."""
        isa = self._isa
        if self._generation >= 10:
            return {2}
        with_scratch = 6 if self._generation >= 8 else 4
        if isa.has("architected-flat-scratch"):
            return {with_scratch}
        counts = {4} if isa.has("xnack") else {2, 4} if isa.has("xnack-support") else {2}
        may_set_up_scratch = request.convention in _KERNELS or isa.has("enable-flat-scratch")
        return counts | {with_scratch} if may_set_up_scratch else counts

    def _vectors(self, request: _Request, fewest: int, most: int) -> int:
        total, granule, addressable = self._vector_file(request)
        limit = min(_round_down(total // fewest, granule), addressable)
        if self._version >= 23 and self._block_size(request):
            limit = addressable
        if not request.vectors or request.vectors[0] == limit:
            return limit
        # With no more registers than this, another wave would fit.
        waves = max(most, min(total // addressable, self._most_waves))
        share = _round_down(total // waves, granule)
        least = 0
        if 0 < most < self._most_waves and share != _round_down(total // self._most_waves, granule):
            least = min(share - granule + 1, _round_down(total // (waves + 1), granule) + 1, addressable)
        asked = request.vectors[0] * (1 + self._is_unified)
        if self._version >= 21:
            return min(max(asked, least), limit)
        return asked if asked and least <= asked <= limit else limit

    def _vector_file(self, request: _Request) -> tuple[int, int, int]:
        """Its size, the granule that it is handed out in, and how much one wave can address."""
        isa, narrow = self._isa, 64 // self.lanes
        if self._is_unified:
            return 2 * _FILE_SIZE, 8, 2 * _FILE_SIZE
        if isa.has("allocate1_5xvgprs", "1536-physical-vgprs"):
            total, granule = 768 * narrow, 12 * narrow
        else:
            total = 512 * narrow if self._generation >= 10 else _FILE_SIZE
            granule = (8 if isa.has("gfx10-3-insts") else 4) * narrow
        if block := self._block_size(request):
            return total, block, 8 * block
        return total, granule, 512 * narrow if isa.has("1024-addressable-vgprs") else _FILE_SIZE

    def _block_size(self, request: _Request) -> int:
        """The granule in which a wave takes registers as it runs; 0 if it gets them all at its start."""
        if self._version >= 21 and request.block_size in ((16,), (32,)):
            return request.block_size[0]
        return (32 if self._isa.has("dynamic-vgpr-block-size-32") else 16) * self._isa.has("dynamic-vgpr")

    def _split(self, request: _Request, count: int) -> Iterator[tuple[int, int]]:
        """Into vector registers and accumulators."""
        if not self._is_unified:
            yield count, count * self._isa.has("mai-insts")
        elif self._version < 21:
            # It depends on whether llc sees a use for accumulators.
            yield count // 2, count // 2
            yield min(count, _FILE_SIZE), max(count - _FILE_SIZE, 0)
        elif not request.accumulators:
            yield min(count - count // 2, _FILE_SIZE), count // 2
        else:
            low, high = (*request.accumulators, _UNLIMITED)[:2]
            low = min(_groups_of(low, 4) * 4, _FILE_SIZE, count)
            vector = min(count - low, _FILE_SIZE)
            yield vector, min(count - vector, max(low, high))
