"""Lists as they stand in a sentence."""

from collections.abc import Iterable

_MOST_LISTED = 12


def listed(items: Iterable[object]) -> str:
    """The first few, with commas."""
    distinct = [str(item) for item in dict.fromkeys(items)]
    more = len(distinct) - _MOST_LISTED
    return ", ".join(distinct[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def series(items: Iterable[object]) -> str:
    """All of them, as in "A, B and C"."""
    *others, last = [*map(str, items)] or [""]
    return f"{', '.join(others)} and {last}" if others else last
