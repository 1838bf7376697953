"""The values that completion offers by their meaning."""

from collections.abc import Iterator, Sequence

from mirls_backend.facets.immediates import Choice, choice_of
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.condition_codes import (
    ANY_VALUE,
    INTEGER_COMPARISON,
    SUFFIXES,
    condition_of,
    is_fused_compare,
    mask_words,
)
from mirls_backend.targets.systemz.kinds import kinds_of
from mirls_backend.targets.systemz.meanings import BY_KIND

_RELATIONS = {
    8: ("eq", "equal"),
    6: ("ne", "not equal"),
    4: ("lt", "less"),
    12: ("le", "less or equal"),
    2: ("gt", "greater"),
    10: ("ge", "greater or equal"),
}
_VALID = (
    Choice("integer comparison", INTEGER_COMPARISON, "CC 0, 1 or 2"),
    Choice("any", ANY_VALUE, "after arithmetic, a test under mask or a floating-point comparison"),
    Choice("vector comparison", 13, "CC 0, 1 or 3"),
    Choice("compare-and-swap", 12, "CC 0 or 1"),
)


def choices(opcode: Opcode, index: int, earlier: Sequence[int | None]) -> Iterator[Choice]:
    kind, condition = "".join(kinds_of(opcode)[index : index + 1]), condition_of(opcode)
    if kind == "CC valid":
        yield from _VALID
    elif kind == "CC mask" and condition:
        stated = earlier[condition.valid] if condition.valid is not None and len(earlier) >= index else None
        yield from _masks(INTEGER_COMPARISON if is_fused_compare(opcode) else stated or ANY_VALUE)
    else:
        yield from (choice_of(value, words) for value, words in BY_KIND.get(kind, {}).items())


def _masks(valid: int) -> Iterator[Choice]:
    """Those of a comparison come first. The others go by the assembler's suffix."""
    relations = _RELATIONS if valid in (INTEGER_COMPARISON, ANY_VALUE) else {}
    named = {7 if (mask, valid) == (6, ANY_VALUE) else mask: words for mask, words in relations.items()}
    for mask in dict.fromkeys([*named, *SUFFIXES]):
        if not mask & ~valid and mask != valid:
            label, words = named.get(mask, (SUFFIXES[mask], ""))
            yield Choice(
                label, mask, mask_words(mask, None) + (f": {words}, after a comparison" if words else "")
            )
