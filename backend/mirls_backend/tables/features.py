"""Works out the features that a triple, a CPU and an -mattr string leave on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mirls_backend.tables.model import set_bits
from mirls_backend.tables.target import decide

if TYPE_CHECKING:
    from mirls_backend.tables.storage import TableFile
    from mirls_backend.tables.triples import Triple

# Turning on one feature with this prefix turns off the others. LLVM does that in code, not in its tables.
_EXCLUSIVE_PREFIX = "wavefrontsize"


def platform_traits(cpu: str) -> set[str]:
    """A system may bring a default CPU of its own, whose features do not count once a CPU is named."""
    return set() if cpu else {"default-cpu"}


class FeatureTable:
    """Sets of features are bit sets over their places in `names`."""

    def __init__(self, tables: TableFile) -> None:
        section = tables.section("features")
        self.names: tuple[str, ...] = tuple(section["names"])
        self.cpu_names: tuple[str, ...] = tuple(section["cpus"])
        self._implied: dict[str, int] = dict(zip(self.names, section["implied"], strict=True))
        self._cpus: dict[str, int] = section["cpus"]
        self._adjustments: dict[str, dict[str, int]] = section["adjustments"]
        self._defaults: dict[str, tuple[str, int]] = section["defaults"]
        self._platforms: dict[str, object] = section["platforms"]

    def resolve(self, triple: Triple, cpu: str, changes: str) -> tuple[str, frozenset[str]]:
        """The CPU in effect and its features."""
        default_cpu, bits = self._defaults.get(triple.subarch) or self._defaults.get(triple.arch) or ("", 0)
        if cpu in self._cpus and cpu != (default_cpu or "generic"):
            # There is no adjustment where LLVM refuses this CPU with this architecture.
            adjustment = self._adjustments.get(triple.arch, {}).get(cpu)
            bits = self._cpus[cpu] | bits if adjustment is None else self._cpus[cpu] ^ adjustment
        traits = triple.traits() | platform_traits(cpu)
        for feature, tree in self._platforms.items():
            change = decide(tree, traits)
            if change:
                bit = 1 << self.names.index(feature)
                bits = bits | bit if change > 0 else bits & ~bit
        for change in changes.split(","):
            bits = self._apply(bits, change)
        return cpu or default_cpu, frozenset(self.names[place] for place in set_bits(bits))

    def _apply(self, bits: int, change: str) -> int:
        name = change.lstrip("+-")
        name = name if name in self._implied else name.lower()
        if name not in self._implied:
            return bits
        if change.startswith("-"):
            return bits & ~self._needing(name)
        if name.startswith(_EXCLUSIVE_PREFIX):
            bits &= ~sum(
                1 << at for at, other in enumerate(self.names) if other.startswith(_EXCLUSIVE_PREFIX)
            )
        return bits | self._implied[name]

    def _needing(self, name: str) -> int:
        bit = 1 << self.names.index(name)
        return sum(1 << place for place, implied in enumerate(self._implied.values()) if implied & bit)
