"""Facts that are worked out on demand, once.

Each owner carries its own side table, so the facts go when it does. One weak table for all would keep every
owner alive, since most facts refer to theirs.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar

Memo = dict[object, Any]


class HasMemo(Protocol):
    @property
    def memo(self) -> Memo: ...


Owner = TypeVar("Owner", bound=HasMemo)
Result = TypeVar("Result")


def analysis(compute: Callable[[Owner], Result]) -> Callable[[Owner], Result]:
    """Makes `compute` run once for each function, block or source map. That of a block outlasts edits."""

    @wraps(compute)
    def memoised(owner: Owner) -> Result:
        memo = owner.memo
        if compute in memo:
            result: Result = memo[compute]
        else:
            result = memo[compute] = compute(owner)
        return result

    return memoised
