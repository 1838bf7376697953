"""Which bit fields each form of `ext` and `ins` can reach."""

from mirls_backend.tables import ImmediateRange
from mirls_grammar.named_tuple import NamedTuple


class Reach(NamedTuple):
    position: ImmediateRange
    size: ImmediateRange
    end: ImmediateRange
    """Of the position plus the size."""


def _reach(*bounds: tuple[int, int]) -> Reach:
    return Reach(*(ImmediateRange(least, most, 1, True) for least, most in bounds))


BIT_FIELDS = {
    **dict.fromkeys(("EXT", "EXT_MM", "INS", "INS_MM", "DINS"), _reach((0, 31), (1, 32), (1, 32))),
    **dict.fromkeys(("DEXTU", "DINSU"), _reach((32, 63), (1, 32), (33, 64))),
    "DEXT": _reach((0, 31), (1, 32), (1, 63)),
    "DEXTM": _reach((0, 31), (33, 64), (33, 64)),
    "DINSM": _reach((0, 31), (2, 64), (33, 64)),
}
