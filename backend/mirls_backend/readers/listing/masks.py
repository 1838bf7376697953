"""A listing spells a register mask as the first registers that it preserves, and a count of the rest."""

import re
from functools import lru_cache, reduce
from operator import or_

from mirls_backend.tables import Subtarget, set_bits
from mirls_grammar.named_tuple import NamedTuple


class Mask(NamedTuple):
    likely: str
    lenient: str
    """It preserves all that the real one may."""
    is_certain: bool


@lru_cache(maxsize=256)
def mask_of(written: str, tables: Subtarget) -> Mask:
    registers = [*filter(None, map(tables.register, re.findall(r"\$(\w+)", written)))]
    listed = reduce(or_, (register.bit for register in registers), 0)
    more = re.search(r"and (\d{1,9}) more", written)
    shown = (1 << listed.bit_length()) - 1 if more or "..." in written else -1
    count = listed.bit_count() + (int(more[1]) if more else 0)
    named = [*filter(None, map(tables.register_mask, tables.register_mask_names))]
    alike = [
        mask for mask in named if mask.preserved & shown == listed and mask.preserved.bit_count() == count
    ]
    if not alike:
        everything = (1 << len(tables.register_names) + 1) - 2
        custom = _custom(listed | everything & ~shown, tables)
        return Mask(custom, custom, shown == -1)
    usual = reduce(or_, (register.bit for register in tables.callee_saved), 0)
    best = min(alike, key=lambda mask: ((usual & ~mask.preserved).bit_count(), len(mask.name)))
    union = reduce(or_, (mask.preserved for mask in alike))
    is_certain = union == best.preserved
    return Mask(best.name, best.name if is_certain else _custom(union, tables), is_certain)


def _custom(preserved: int, tables: Subtarget) -> str:
    return f"CustomRegMask({','.join(f'${tables.register_names[n - 1]}' for n in set_bits(preserved))})"
