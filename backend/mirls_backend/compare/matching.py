"""Pairs the rows of two listings.

Finding the pairs is guesswork, which decides only how short the result is. A pair stands only if
`Renaming.unify` accepts it, so listings that differ always leave a row over.
"""

from collections import Counter, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from operator import attrgetter
from typing import NamedTuple

from mirls_backend.compare.changes import Change, Line
from mirls_backend.compare.renaming import Renaming, likeliest_renaming, slid
from mirls_backend.compare.rows import Listing, Meaning, Row
from mirls_backend.compare.sequences import Pair, align, gaps
from mirls_backend.compare.unordered import match_unordered


class Hunk(NamedTuple):
    removed: Sequence[Row]
    added: Sequence[Row]


class Matching(NamedTuple):
    hunks: list[Hunk]
    renaming: Renaming

    @property
    def size(self) -> int:
        return sum(len(removed) + len(added) for removed, added in self.hunks)


def changes_between(old: Listing, new: Listing) -> list[Change]:
    return changes_in(match(old, new).hunks, old, new)


def changes_in(hunks: Iterable[Hunk], old: Listing, new: Listing) -> list[Change]:
    changes = []
    for removed, added in hunks:
        first = (added or removed)[0]
        left, right = old.page.lines_of(removed), new.page.lines_of(added)
        if len(left) > len(removed) or len(right) > len(added):
            left, right = _without_equal_ends(left, right)
        changes.append(Change(first.subject, left, right, first.function, first.place))
    return changes


def _without_equal_ends(
    old: tuple[Line, ...], new: tuple[Line, ...]
) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    """Of a row that takes several lines, the first says what it is, and the last may be as they were."""
    equal = 0
    while equal < min(len(old), len(new)) and old[~equal].text == new[~equal].text:
        equal += 1
    if equal == min(len(old), len(new)):
        return old, new
    return old[: len(old) - equal], new[: len(new) - equal]


def match(old: Listing, new: Listing) -> Matching:
    left, right = _Side(old), _Side(new)
    renaming = Renaming()
    if len(left.said) == len(right.said) and all(map(renaming.unify, left.said, right.said)):
        found = _completed(left, right, [(index, index) for index in range(len(left.said))], renaming)
        if not found.hunks:
            return found
    pairs = align([each.shape for each in left.said], [each.shape for each in right.said])
    alike = [(left.said[i], right.said[j]) for i, j in slid(pairs, left.said, right.said)]
    found = _under(likeliest_renaming([*alike, *_alone_in_shape(old.unordered, new.unordered)]), left, right)
    if all(old == new for old, new in found.renaming.forward.items()):
        return found
    # Most edits rename nothing. This also settles what the names alone leave open.
    kept = _under(Renaming((name, name) for name in left.names() & right.names()), left, right)
    return kept if kept.size <= found.size else found


class _Side:
    def __init__(self, listing: Listing) -> None:
        self.ordered, self.unordered = listing.ordered, listing.unordered
        self.places = [index for index, row in enumerate(self.ordered) if not row.is_implied]
        self.said = [self.ordered[index].meaning for index in self.places]
        self.facts: dict[tuple[str, str], Row] = {}
        """Each with the first row that states it."""
        for row in (*self.ordered, *self.unordered):
            for fact in row.meaning.facts:
                self.facts.setdefault(fact, row)

    def names(self) -> set[str]:
        rows = (*self.ordered, *self.unordered)
        return {name for row in rows if not row.is_implied for name in row.meaning.names}


def _alone_in_shape(old: Sequence[Row], new: Sequence[Row]) -> Iterator[tuple[Meaning, Meaning]]:
    def alone(rows: Sequence[Row]) -> dict[str, Meaning]:
        named = [row.meaning for row in rows if row.meaning.names and not row.is_implied]
        counts = Counter(meaning.shape for meaning in named)
        return {each.shape: each._replace(defined=0) for each in named if counts[each.shape] == 1}

    others = alone(new)
    return ((meaning, others[shape]) for shape, meaning in alone(old).items() if shape in others)


def _under(renaming: Renaming, old: _Side, new: _Side) -> Matching:
    pairs = align([*map(renaming.old_key, old.said)], [*map(renaming.new_key, new.said)])
    return _completed(
        old, new, [(i, j) for i, j in pairs if renaming.unify(old.said[i], new.said[j])], renaming
    )


def _completed(old: _Side, new: _Side, said: list[Pair], renaming: Renaming) -> Matching:
    """Given the pairs of the ordered rows that are not implied."""
    left_over = match_unordered(old.unordered, new.unordered, renaming)
    wrong = {*_stating_more(old, new, renaming.forward), *_stating_more(new, old, renaming.backward)}
    hunks = _unordered_hunks(old, new, left_over, wrong, renaming)
    pairs = [(old.places[i], new.places[j]) for i, j in said]
    if wrong:
        pairs = [
            (i, j) for i, j in pairs if id(old.ordered[i]) not in wrong and id(new.ordered[j]) not in wrong
        ]
    for left, right in gaps(pairs, len(old.ordered), len(new.ordered)):
        removed, added = old.ordered[left.start : left.stop], new.ordered[right.start : right.stop]
        hunks += _by_place(*_without_implied(removed, added, renaming))
    return Matching(hunks, renaming)


def _stating_more(own: _Side, other: _Side, partners: dict[str, str]) -> Iterator[int]:
    """The ids of the rows that give a name a class or type that its partner lacks."""
    for (name, fact), row in own.facts.items():
        if name in partners and (partners[name], fact) not in other.facts:
            yield id(row)


def _unordered_hunks(
    old: _Side, new: _Side, left_over: tuple[set[int], set[int]], wrong: set[int], renaming: Renaming
) -> list[Hunk]:
    """A row that changed stands beside its other version, though that may be implied."""

    def identity(row: Row, partners: dict[str, str] | None) -> Hashable:
        name = row.meaning.names[0] if row.meaning.defined else None
        return row.place, row.key, partners.get(name, name) if partners and name else name

    versions: dict[Hashable, tuple[list[Row], list[Row]]] = {}
    changed: dict[Hashable, None] = {}
    for side, (rows, partners) in enumerate(((old.unordered, renaming.forward), (new.unordered, None))):
        for index, row in enumerate(rows):
            is_changed = id(row) in wrong or (index in left_over[side] and not row.is_implied)
            if is_changed or index in left_over[side]:
                versions.setdefault(identity(row, partners), ([], []))[side].append(row)
            if is_changed:
                changed[identity(row, partners)] = None
    return [Hunk(*versions[each]) for each in changed]


def _without_implied(removed: Sequence[Row], added: Sequence[Row], renaming: Renaming) -> Hunk:
    """An implied row is shown only beside another version of it, and excuses one that says the same."""
    hidden = {id(row) for row in (*removed, *added) if row.is_implied}
    waiting: dict[str, deque[Row]] = {}
    for row in added if hidden else ():
        if row.key:
            waiting.setdefault(row.key, deque()).append(row)
    for row in removed:
        other = waiting[row.key].popleft() if waiting.get(row.key) else None
        if other and row.is_implied != other.is_implied:
            if renaming.unify(row.meaning, other.meaning):
                hidden |= {id(row), id(other)}
            else:
                hidden -= {id(row), id(other)}
    return Hunk(*([row for row in rows if id(row) not in hidden] for rows in (removed, added)))


def _by_place(removed: Sequence[Row], added: Sequence[Row]) -> Iterator[Hunk]:
    runs = (
        [[*run] for _, run in groupby(rows, attrgetter("function", "place"))] for rows in (removed, added)
    )
    return (Hunk(left or (), right or ()) for left, right in zip_longest(*runs))
