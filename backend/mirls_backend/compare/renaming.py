"""Which name on the old side is which on the new."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import TypeVar

from mirls_backend.compare.rows import Meaning
from mirls_backend.compare.sequences import Pair

_NamePair = tuple[str, str]
_Key = TypeVar("_Key")
_SLIDES_A_ROW = 8


class Renaming:
    """One to one: no name ever has two partners."""

    def __init__(self, wishes: Iterable[_NamePair] = ()) -> None:
        """Of wishes that conflict, the first is granted."""
        self.forward: dict[str, str] = {}
        self.backward: dict[str, str] = {}
        for old, new in wishes:
            self.join(old, new)

    def join(self, old: str, new: str) -> bool:
        if old not in self.forward and new not in self.backward:
            self.forward[old], self.backward[new] = new, old
        return self.forward.get(old) == new

    def unify(self, old: Meaning, new: Meaning) -> bool:
        """Whether they say the same, once the names that were free are joined. If not, none is."""
        if old.shape != new.shape or len(old.names) != len(new.names):
            return False
        size = len(self.forward)
        if all(map(self.join, old.names, new.names)):
            return True
        while len(self.forward) > size:
            del self.backward[self.forward.popitem()[1]]
        return False

    def old_key(self, meaning: Meaning) -> tuple[str | None, ...]:
        """Equal to the `new_key` of all that it could be unified with."""
        return meaning.shape, *map(self.forward.get, meaning.names)

    def new_key(self, meaning: Meaning) -> tuple[str | None, ...]:
        return meaning.shape, *(name if name in self.backward else None for name in meaning.names)


def likeliest_renaming(alike: Sequence[tuple[Meaning, Meaning]]) -> Renaming:
    """From rows of one shape that seem to be versions of each other.

    A name is known by its definition, however many of its uses have changed. Where the definitions read
    different names, they may not be versions of each other after all, and the majority decides.
    """
    votes: Counter[_NamePair] = Counter()
    definitions: Counter[_NamePair] = Counter()
    for old, new in alike:
        pairs = [*zip(old.names, new.names, strict=False)]
        votes.update(iter(dict.fromkeys(pairs)))
        definitions.update(pairs[: old.defined])
    ranked = sorted(votes, key=lambda pair: (-votes[pair], -definitions[pair], pair[0] != pair[1]))
    majority = Renaming(ranked).forward
    sure: Counter[_NamePair] = Counter()
    for old, new in alike:
        if old.defined and tuple(map(majority.get, old.names[old.defined :])) == new.names[old.defined :]:
            sure.update(zip(old.names[: old.defined], new.names, strict=False))
    return Renaming(sorted(ranked, key=lambda pair: -sure[pair]))


def slid(pairs: Sequence[Pair], old: Sequence[Meaning], new: Sequence[Meaning]) -> list[Pair]:
    """Shapes cannot tell which of several like rows was added or removed. The names can, so each gap is
    moved to where the fewest of them have two partners.
    """
    left, right = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if len(pairs) < len(old):
        _Slider(left, old, [new[index] for index in right]).slide()
    if len(pairs) < len(new):
        _Slider(right, new, [old[index] for index in left]).slide()
    return [*zip(left, right, strict=True)]


class _Conflicts:
    def __init__(self) -> None:
        self._pairs: dict[_NamePair, int] = {}
        self._sides: tuple[dict[str, int], dict[str, int]] = {}, {}

    def __int__(self) -> int:
        return 2 * len(self._pairs) - sum(map(len, self._sides))

    def count(self, own: Meaning, other: Meaning, step: int) -> None:
        for pair in zip(own.names, other.names, strict=False):
            if _crosses_zero(self._pairs, pair, step):
                _crosses_zero(self._sides[0], pair[0], step)
                _crosses_zero(self._sides[1], pair[1], step)


def _crosses_zero(counts: dict[_Key, int], key: _Key, step: int) -> bool:
    before = counts.pop(key, 0)
    if before + step:
        counts[key] = before + step
    return not (before and before + step)


class _Slider:
    """`indices` are of the `rows` that have `partners`."""

    def __init__(self, indices: list[int], rows: Sequence[Meaning], partners: Sequence[Meaning]) -> None:
        self._indices, self._rows, self._partners = indices, rows, partners
        self._budget = _SLIDES_A_ROW * len(rows)
        self._conflicts = _Conflicts()
        for index, partner in zip(indices, partners, strict=True):
            self._conflicts.count(rows[index], partner, 1)

    def slide(self) -> None:
        indices = self._indices
        for gap in range(len(indices) + 1):
            start = indices[gap - 1] + 1 if gap else 0
            end = indices[gap] if gap < len(indices) else len(self._rows)
            if start < end and self._budget > 0 and int(self._conflicts):
                upward = self._best(range(gap - 1, -1, -1), start - 1, end - start)
                downward = self._best(range(gap, len(indices)), end, start - end)
                _, places, distance = min(upward, downward, key=lambda choice: choice[0])
                for place in places:
                    self._move(place, distance)

    def _best(self, places: range, first: int, distance: int) -> tuple[int, range, int]:
        """Tries moving ever more of the places over the gap. Gives the fewest conflicts, and how."""
        fewest, best, moved = int(self._conflicts), 0, 0
        for place, index in zip(places, count(first, places.step)):
            if self._indices[place] != index or self._rows[index].shape != self._rows[index + distance].shape:
                break
            self._move(place, distance)
            moved += 1
            if int(self._conflicts) < fewest:
                fewest, best = int(self._conflicts), moved
        for place in places[:moved]:
            self._move(place, -distance)
        self._budget -= moved
        return fewest, places[:best], distance

    def _move(self, place: int, distance: int) -> None:
        self._conflicts.count(self._rows[self._indices[place]], self._partners[place], -1)
        self._indices[place] += distance
        self._conflicts.count(self._rows[self._indices[place]], self._partners[place], 1)
