"""The values that an immediate may have."""

from collections.abc import Callable
from functools import lru_cache

from mirls_backend.tables import ImmediateRange
from mirls_grammar.named_tuple import NamedTuple


class Limit(NamedTuple):
    """The values that an operand may have, which need not be a range."""

    accepts: Callable[[int], bool]
    words: str
    """Completes "must be ...": "from 0 to 4095", "a run of ones, repeated and rotated"."""
    is_verified: bool = False
    """llc's verifier rejects other values. Otherwise they get past it, and the code is wrong."""


@lru_cache(maxsize=1024)
def limit_of(allowed: ImmediateRange) -> Limit:
    least, most, step, is_verified = allowed
    words = f"{least} or {most}" if least + step == most else f"from {least} to {most}"
    if least == most:
        words = str(least)
    elif step > 1 and least + step != most:
        words = f"{words} in steps of {step}" if least % step else f"a multiple of {step} {words}"
    return Limit(lambda value: least <= value <= most and not (value - least) % step, words, is_verified)


def among(*values: int, is_verified: bool = False) -> Limit:
    *others, last = map(str, values)
    return Limit(values.__contains__, f"{', '.join(others)} or {last}" if others else last, is_verified)
