"""Lines two sequences up. The result is the best if they differ little, and is always found quickly.

difflib takes quadratic time on text as repetitive as MIR.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

Pair = tuple[int, int]
"""An index on the old side, and one on the new."""

_MOST_EDITS = 48
"""In one search, whose cost grows with the square of this."""
_MOST_SPLITS = 4


def align(old: Sequence[Hashable], new: Sequence[Hashable], splits: int = _MOST_SPLITS) -> list[Pair]:
    """Pairs of equal items, rising on both sides."""
    shorter = min(len(old), len(new))
    head = next((index for index in range(shorter) if old[index] != new[index]), shorter)
    tail = next((index for index in range(shorter - head) if old[~index] != new[~index]), shorter - head)
    old_end, new_end = len(old) - tail, len(new) - tail
    shared = set(old[head:old_end]).intersection(new[head:new_end])
    codes = {item: code for code, item in enumerate(shared)}
    old_places = [index for index in range(head, old_end) if old[index] in codes]
    new_places = [index for index in range(head, new_end) if new[index] in codes]
    middle = _align_shared([codes[old[i]] for i in old_places], [codes[new[i]] for i in new_places], splits)
    return [
        *((index, index) for index in range(head)),
        *((old_places[left], new_places[right]) for left, right in middle),
        *((old_end + index, new_end + index) for index in range(tail)),
    ]


def gaps(pairs: Sequence[Pair], old_length: int, new_length: int) -> Iterator[tuple[range, range]]:
    """What lies between one pair and the next, where anything does."""
    old_done = new_done = 0
    for left, right in (*pairs, (old_length, new_length)):
        if left > old_done or right > new_done:
            yield range(old_done, left), range(new_done, right)
        old_done, new_done = left + 1, right + 1


def _align_shared(old: list[int], new: list[int], splits: int) -> list[Pair]:
    pairs, reached = _shortest_edit(old, new, (0, 0))
    if reached[0] < len(old) and reached[1] < len(new) and splits and (anchors := _anchors(old, new)):
        pairs = [*anchors]
        for left, right in gaps(anchors, len(old), len(new)):
            inside = align(old[left.start : left.stop], new[right.start : right.stop], splits - 1)
            pairs += ((left[i], right[j]) for i, j in inside)
        return sorted(pairs)
    while reached[0] < len(old) and reached[1] < len(new):
        more, reached = _shortest_edit(old, new, reached)
        pairs += more
    return pairs


def _shortest_edit(old: list[int], new: list[int], start: Pair) -> tuple[list[Pair], Pair]:
    """Myers's search. If the ends are too many edits away, it gives the path that came furthest."""
    # For each diagonal: the old index that is reached, where that run of equal items began, and the diagonal
    # that it came from.
    rounds: list[dict[int, tuple[int, int, int]]] = []
    first = start[0] - start[1]
    entries = {first: (start[0], first)}
    goal = len(old) - len(new)
    while True:
        reached: dict[int, tuple[int, int, int]] = {}
        for diagonal, (begin, origin) in entries.items():
            index, end = begin, min(len(old), len(new) + diagonal)
            while index < end and old[index] == new[index - diagonal]:
                index += 1
            reached[diagonal] = index, begin, origin
        rounds.append(reached)
        if len(rounds) > _MOST_EDITS or (goal in reached and reached[goal][0] == len(old)):
            break
        entries = {each + 1: (index + 1, each) for each, (index, _, _) in reached.items() if index < len(old)}
        for each, (index, _, _) in reached.items():
            if index - each < len(new) and index > entries.get(each - 1, (-1,))[0]:
                entries[each - 1] = index, each
    diagonal = max(reached, key=lambda each: (2 * reached[each][0] - each, -abs(each - goal)))
    furthest = reached[diagonal][0], reached[diagonal][0] - diagonal
    pairs: list[Pair] = []
    for reached in reversed(rounds):
        end, begin, origin = reached[diagonal]
        pairs += ((index, index - diagonal) for index in reversed(range(begin, end)))
        diagonal = origin
    return pairs[::-1], furthest


def _anchors(old: list[int], new: list[int]) -> list[Pair]:
    """The longest rising run of the rarest items that both sides have equally often."""
    old_counts, new_counts = Counter(old), Counter(new)
    rarest = min((count for item, count in old_counts.items() if new_counts[item] == count), default=0)
    places: dict[int, list[int]] = {}
    for index in reversed(range(len(new))):
        if new_counts[new[index]] == old_counts[new[index]] == rarest:
            places.setdefault(new[index], []).append(index)
    ends: list[Pair] = []
    before: dict[Pair, Pair | None] = {}
    for pair in ((index, places[item].pop()) for index, item in enumerate(old) if item in places):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run: list[Pair] = []
    last = ends[-1] if ends else None
    while last:
        run.append(last)
        last = before[last]
    return run[::-1]
