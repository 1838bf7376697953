"""Turns sampled subtargets into a decision tree that predicts a fact from a subtarget's traits.

A trait is a feature's name, or "arch=...", "os=..." and the like. Sets of samples are bit sets.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

# When two traits explain the samples equally well, the earlier kind is more likely the cause.
_KINDS = ("arch", "", "os", "abi", "format", "environment", "subarch", "cpu")


def _preference(trait: str) -> tuple[int, str]:
    return _KINDS.index(trait.rpartition("=")[0]), trait


class Learner:
    def __init__(self, samples: Sequence[Iterable[str]]) -> None:
        self._all = (1 << len(samples)) - 1
        having: dict[str, int] = {}
        for number, traits in enumerate(samples):
            for trait in traits:
                having[trait] = having.get(trait, 0) | 1 << number
        self._having = {trait: having[trait] for trait in sorted(having, key=_preference)}

    def learn(self, values: Sequence[Hashable]) -> Any:
        """The tree for one value a sample, in the form that `decide` walks."""
        groups: dict[Hashable, int] = {}
        for number, value in enumerate(values):
            groups[value] = groups.get(value, 0) | 1 << number
        if len(groups) == 1:
            return values[0]
        # A greedy tree also tests traits that merely go along with the cause, and those mislead it
        # on combinations never sampled. So drop every trait that the others make needless.
        traits = list(self._having)
        broad = [trait for trait in traits if not trait.startswith(("cpu=", "subarch="))]
        if self._mixed(broad, groups) == self._mixed(traits, groups):
            traits = broad
        used = traits_of(self._grow(self._all, traits, groups))
        traits = sorted(used, key=_preference)
        unexplained = self._mixed(traits, groups)
        for trait in traits[::-1]:
            fewer = [other for other in traits if other != trait]
            if self._mixed(fewer, groups) == unexplained:
                traits = fewer
        return self._grow(self._all, traits, groups)

    def _mixed(self, traits: list[str], groups: dict[Hashable, int]) -> int:
        """The samples that these traits cannot tell from one with another value."""
        cells = [self._all]
        for trait in traits:
            having = self._having[trait]
            parts = (part for cell in cells for part in (cell & having, cell & ~having) if part)
            cells = [part for part in parts if not any(part & group == part for group in groups.values())]
        return sum(cells)

    def _grow(self, samples: int, traits: list[str], groups: dict[Hashable, int]) -> Any:
        groups = {value: group & samples for value, group in groups.items() if group & samples}
        traits = [trait for trait in traits if self._having[trait] & samples not in (0, samples)]
        if len(groups) == 1 or not traits:
            return max(groups, key=lambda value: groups[value].bit_count())

        def purity(part: int) -> float:
            return sum((group & part).bit_count() ** 2 for group in groups.values()) / part.bit_count()

        best = max(
            traits, key=lambda t: purity(samples & self._having[t]) + purity(samples & ~self._having[t])
        )
        present = self._grow(samples & self._having[best], traits, groups)
        absent = self._grow(samples & ~self._having[best], traits, groups)
        return present if present == absent else [best, present, absent]


def traits_of(tree: Any) -> set[str]:
    return {tree[0]} | traits_of(tree[1]) | traits_of(tree[2]) if type(tree) is list else set()
