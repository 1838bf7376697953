"""What the name of a vector opcode says of its elements, and which instruction a vector pseudo stands for."""

import re

from mirls_backend.tables import Opcode, Subtarget
from mirls_grammar.lazy_pattern import lazy_pattern

BITS = {"B": 8, "H": 16, "S": 32, "W": 32, "D": 64, "X": 64, "Q": 128}
_SIZE = lazy_pattern(r"_([BHSDQ])(?=_|$)")
_PSEUDO = lazy_pattern(r"_PSEUDO|_UNDEF$|_ZERO$")
_ACCESS = lazy_pattern(
    r"(?P<scattered>[GS])?(?P<verb>LD|ST|PRF)(?P<manner>FF|NF|NT)?(?P<count>[1-4])?(?P<repeat>R[QO]_|R)?"
    r"(?P<signed>S)?(?P<memory>[BHWDQ])(?:_(?P<group>[24])Z)?(?:_ZZR)?(?:_(?P<element>[HSDQ])(?![A-Z]))?(?:_.*)?"
)


def element_bits(name: str) -> int | None:
    """By the last suffix such as `_S`."""
    sizes = _SIZE.findall(name)
    return BITS[sizes[-1]] if sizes else None


def scalable_access(name: str) -> re.Match[str] | None:
    """The parts of an SVE load, store or prefetch, such as `GLDFF1SH_D_SXTW`."""
    return _ACCESS.fullmatch(name)


def real_opcode(tables: Subtarget, opcode: Opcode) -> Opcode | None:
    """What an SVE or SME pseudo becomes, if its operands need not be swapped."""
    name = _PSEUDO.sub("", opcode.name)
    if name == opcode.name:
        return None
    candidates = (
        name,
        name.replace("_ZPZZZ", "_ZPmZZ").replace("_ZPZ", "_ZPm"),
        name.replace("_ZPZZ", "_ZPmZZ"),
        name[:-2] if name.startswith(("ADDHA", "ADDVA")) else "",
    )
    return next((real for each in candidates if each and (real := tables.opcode(each))), None)
