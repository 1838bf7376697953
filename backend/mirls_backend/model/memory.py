"""Memory operands: what follows `::`."""

from typing import NamedTuple

from mirls_backend.model.operands import Reference
from mirls_backend.model.types import LowLevelType


class MemoryOperand(NamedTuple):
    text: str
    is_load: bool
    is_store: bool
    type: LowLevelType | None
    """None for `unknown-size`."""
    flags: frozenset[str] = frozenset()
    """`volatile` and the like; a target's flags keep their quotes."""
    orderings: tuple[str, ...] = ()
    """Empty unless atomic; a second one applies when a compare-and-swap fails."""
    pointee: str = ""
    """As written: `%ir.p`, `@g`, `%stack.0.x`, `got`. Empty when left out."""
    slot: str | None = None
    """The key in `Frame.objects`, if the pointee is a slot."""
    offset: int = 0
    alignment: int | None = None
    """As written with `align` or `basealign`."""
    address_space: int | None = None
    """As written with `addrspace`."""
    range: str | None = None
    """The id after `!range`, such as `!3`."""
    references: tuple[Reference, ...] = ()

    def __str__(self) -> str:
        return self.text

    def renamed(self, old: str, new: str) -> "MemoryOperand | None":
        """What it would be with another number in its pointee; None unless `old` is the whole pointee."""
        text, is_load, is_store, type, flags, orderings, pointee, slot, *rest, references = self
        if pointee != old or slot not in (None, old):
            return None
        references = (Reference(references[0].kind, new), *references[1:])
        text, slot = text.replace(old, new), slot and new
        return self._make((text, is_load, is_store, type, flags, orderings, new, slot, *rest, references))

    @property
    def size(self) -> int | None:
        """In bytes; None when unknown or scalable."""
        return None if self.type is None or self.type.is_scalable else (self.type.bits + 7) // 8
