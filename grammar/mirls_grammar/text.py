"""Places in a text."""

from bisect import bisect_right
from itertools import accumulate, count
from operator import add

from mirls_grammar.named_tuple import NamedTuple


class Span(NamedTuple):
    """Offsets in code points; `end` is exclusive."""

    start: int
    end: int

    def shifted(self, distance: int) -> "Span":
        return Span(self.start + distance, self.end + distance)

    def touches(self, offset: int) -> bool:
        """Whether a cursor at `offset` is in the span or at either edge of it."""
        return self.start <= offset <= self.end

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class SyntaxProblem(NamedTuple):
    """Text that could not be read. `kind` tells apart the problems that have a known repair."""

    span: Span
    message: str
    kind: str = "syntax"


class LineIndex:
    """Converts between offsets and zero-based (line, column) pairs. Only `\\n` ends a line, as in llc."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *map(add, accumulate(map(len, text.split("\n"))), count(1))]

    def position(self, offset: int) -> tuple[int, int]:
        line = min(bisect_right(self._starts, offset), len(self._starts) - 1) - 1
        return line, offset - self._starts[line]

    def line_span(self, line: int) -> Span:
        """The line without its `\\n`."""
        return Span(self._starts[line], self._starts[line + 1] - 1)


def line_around(text: str, offset: int) -> Span:
    """The line that holds `offset`, with its line end."""
    end = text.find("\n", offset)
    return Span(text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end + 1)


def common_prefix(first: str, second: str) -> int:
    """How many characters they start with alike. Halving lets slices do the comparing, in linear time."""
    same, step = 0, 1 << 16
    while step:
        piece = first[same : same + step]
        if len(piece) == step and second.startswith(piece, same):
            same += step
        else:
            step //= 2
    return same


def common_suffix(first: str, second: str) -> int:
    same, step = 0, 1 << 16
    while step:
        fits = same + step <= min(len(first), len(second))
        if fits and second.endswith(
            first[len(first) - same - step : len(first) - same], 0, len(second) - same
        ):
            same += step
        else:
            step //= 2
    return same
