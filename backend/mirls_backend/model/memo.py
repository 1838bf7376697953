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
Given = TypeVar("Given")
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


def analysis_given(compute: Callable[[Owner, Given], Result]) -> Callable[[Owner, Given], Result]:
    """For a fact about a block that also rests on something of its function. It lasts while that is equal."""

    @wraps(compute)
    def memoised(owner: Owner, given: Given) -> Result:
        known: tuple[Given, Result] | None = owner.memo.get(compute)
        if known is None or not (known[0] is given or known[0] == given):
            known = owner.memo[compute] = given, compute(owner, given)
        return known[1]

    return memoised
