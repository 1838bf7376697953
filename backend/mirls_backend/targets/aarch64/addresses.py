"""The addresses of AArch64's loads and stores."""

from functools import cache

from mirls_backend.tables import Opcode
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_BYTES = {"B": 1, "H": 2, "W": 4, "S": 4, "X": 8, "D": 8, "Q": 16}
_TRANSFER = lazy_pattern(
    r"(?:LD|ST)(?P<family>R|UR|TR|N?P)(?:S(?P<extended>[BH](?=[WX])|W)[WX]?|(?P<plain>BB|HH|[BHWSXDQ]))"
    r"(?P<mode>ui|i|pre|post|ro[WX])"
)


class Transfer(NamedTuple):
    """A plain load or store of one register or a pair."""

    size: int
    unit: int
    """How many bytes its displacement counts."""
    mode: str
    """As in the opcode: `ui` or `i`, `pre` or `post` if the base is updated, `roW` or `roX` for an index."""
    is_whole_register: bool


@cache
def transfer(name: str) -> Transfer | None:
    found = _TRANSFER.fullmatch(name)
    if found is None:
        return None
    each, mode = _BYTES[(found["extended"] or found["plain"])[0]], found["mode"]
    is_pair = found["family"].endswith("P")
    is_whole = len(found["plain"] or "") == 1 and not is_pair and mode not in ("pre", "post")
    return Transfer(each * (1 + is_pair), each if is_pair or mode == "ui" else 1, mode, is_whole)


def base_position(opcode: Opcode) -> int | None:
    if opcode.may_load or opcode.may_store or opcode.name.startswith(("LD", "ST", "SWP", "PRF", "RPRF")):
        for index in reversed(range(opcode.num_defs, len(opcode.operands))):
            held = opcode.operands[index].register_class
            if held is not None and held.name == "gpr64sp":
                return index
    return None
