"""Unified diffs in linear time. difflib takes quadratic time on text as repetitive as MIR."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

_CONTEXT = 3


class _Difference(NamedTuple):
    old: range
    new: range


def unified_diff(path: str, old: str, new: str) -> str:
    """For `patch -p0`, with the file's own line ends."""
    if old == new:
        return ""
    before, after = re.findall(r".*\n|.+", old), re.findall(r".*\n|.+", new)
    hunks: list[list[_Difference]] = []
    for difference in _differences(before, after):
        if not hunks or difference.old.start - hunks[-1][-1].old.stop > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(difference)
    # The tab ends a name that has spaces.
    name = f"{path}\t" if " " in path else path
    lines = (line for hunk in hunks for line in _lines_of(hunk, before, after))
    return f"--- {name}\n+++ {name}\n" + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _differences(before: list[str], after: list[str]) -> Iterator[_Difference]:
    old = new = 0
    while old < len(before) or new < len(after):
        if old < len(before) and new < len(after) and before[old] == after[new]:
            old, new = old + 1, new + 1
        else:
            old_end, new_end = _next_match(before, old, after, new)
            yield _Difference(range(old, old_end), range(new, new_end))
            old, new = old_end, new_end


def _next_match(before: list[str], old: int, after: list[str], new: int) -> tuple[int, int]:
    """The nearest pair of equal lines, or else both ends. It reads no further than it skips."""
    seen_before: dict[str, int] = {}
    seen_after: dict[str, int] = {}
    for old_at, new_at in zip(count(old), count(new)):
        if old_at >= len(before) and new_at >= len(after):
            break
        matches = []
        if old_at < len(before):
            seen_before.setdefault(before[old_at], old_at)
        if new_at < len(after):
            seen_after.setdefault(after[new_at], new_at)
            if after[new_at] in seen_before:
                matches.append((seen_before[after[new_at]], new_at))
        if old_at < len(before) and before[old_at] in seen_after:
            matches.append((old_at, seen_after[before[old_at]]))
        if matches:
            return min(matches, key=sum)
    return len(before), len(after)


def _lines_of(hunk: list[_Difference], before: list[str], after: list[str]) -> Iterator[str]:
    first, last = hunk[0], hunk[-1]
    lead, trail = min(_CONTEXT, first.old.start), min(_CONTEXT, len(before) - last.old.stop)
    done = first.old.start - lead
    old, new = _extent(done, last.old.stop + trail), _extent(first.new.start - lead, last.new.stop + trail)
    yield f"@@ -{old} +{new} @@\n"
    for removed, added in hunk:
        yield from (f" {line}" for line in before[done : removed.start])
        yield from (f"-{before[index]}" for index in removed)
        yield from (f"+{after[index]}" for index in added)
        done = removed.stop
    yield from (f" {line}" for line in before[done : done + trail])


def _extent(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
