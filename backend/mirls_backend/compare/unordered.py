"""Pairs rows whose order says nothing, such as a header's keys, its slots and the IR's metadata."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from mirls_backend.compare.renaming import Renaming
from mirls_backend.compare.rows import Meaning, Row

_DEPTH = 4


def match_unordered(old: Sequence[Row], new: Sequence[Row], renaming: Renaming) -> tuple[set[int], set[int]]:
    """The indices of those that have no partner. The renaming gains the names that only such rows have."""
    matcher = _Matcher(old, new, renaming)
    matcher.follow([*renaming.forward])
    # First those that nothing names, since pairing them tells which is which among the rest.
    named = {name for row in old for name in row.meaning.names[1:] if name != row.meaning.names[0]}
    roots = [i for i, row in enumerate(old) if not (row.meaning.defined and row.meaning.names[0] in named)]
    looks = _looks(old, matcher.old_left), _looks(new, matcher.new_left)
    for indices in (roots, range(len(old))):
        matcher.pair_by(indices, lambda side, meaning: (*map(looks[side].get, meaning.names), meaning.names))
        matcher.pair_by(indices, lambda side, meaning: (*map(looks[side].get, meaning.names),))
    matcher.pair_by(range(len(old)), lambda _, meaning: meaning.names)
    matcher.pair_by(range(len(old)), lambda *_: None)
    return matcher.old_left, matcher.new_left


def _looks(rows: Sequence[Row], indices: Iterable[int]) -> dict[str, int]:
    """For each name that these rows define, a hash of its definition and of those that it leads to."""
    definitions = [rows[index].meaning for index in indices if rows[index].meaning.defined]
    looks: dict[str, int] = {}
    for _ in range(_DEPTH):
        looks = {each.names[0]: hash((each.shape, *map(looks.get, each.names))) for each in definitions}
    return looks


class _Matcher:
    def __init__(self, old: Sequence[Row], new: Sequence[Row], renaming: Renaming) -> None:
        self._old, self._new, self._renaming = old, new, renaming
        self.old_left, self.new_left = set(range(len(old))), set(range(len(new)))
        self._old_definitions, self._new_definitions = (
            {row.meaning.names[0]: index for index, row in enumerate(rows) if row.meaning.defined}
            for rows in (old, new)
        )

    def follow(self, names: list[str]) -> None:
        """Pairs the definitions of these old names with those of their partners, and so on from there."""
        for name in names:
            partner = self._renaming.forward.get(name, "")
            if name not in self._old_definitions or partner not in self._new_definitions:
                continue
            left, right = self._old_definitions.pop(name), self._new_definitions[partner]
            old, new = self._old[left].meaning, self._new[right].meaning
            if not self._pair(left, right) and len(old.names) == len(new.names):
                # A node that changed most likely still leads to the same others.
                for pair in zip(old.names, new.names, strict=True):
                    self._renaming.join(*pair)
            names += old.names[1:]

    def pair_by(self, indices: Sequence[int], trait: Callable[[int, Meaning], Hashable]) -> None:
        """Guesses that like rows with one trait are partners. `trait` takes 0 for old and 1 for new."""
        waiting: dict[Hashable, list[int]] = {}
        for right in sorted(self.new_left, reverse=True):
            if _may_be_guessed(row := self._new[right]):
                key = self._renaming.new_key(row.meaning), trait(1, row.meaning)
                waiting.setdefault(key, []).append(right)
        keys = {
            left: (self._renaming.old_key(row.meaning), trait(0, row.meaning))
            for left in indices
            if left in self.old_left and _may_be_guessed(row := self._old[left])
        }
        for left, key in keys.items():
            others = waiting.get(key, [])
            while others and others[-1] not in self.new_left:
                others.pop()
            if others and self._pair(left, others[-1]):
                self.follow([*self._old[left].meaning.names])

    def _pair(self, left: int, right: int) -> bool:
        is_free = left in self.old_left and right in self.new_left
        if not (is_free and self._renaming.unify(self._old[left].meaning, self._new[right].meaning)):
            return False
        self.old_left.remove(left)
        self.new_left.remove(right)
        return True


def _may_be_guessed(row: Row) -> bool:
    """An entry that gives only a register's class needs no partner, and says too little to find one."""
    return not (row.is_implied and row.meaning.defined)
