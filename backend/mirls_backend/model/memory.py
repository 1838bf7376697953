"""Memory operands: what follows `::`."""

from mirls_backend.model.operands import Reference
from mirls_backend.model.types import LowLevelType
from mirls_grammar.named_tuple import NamedTuple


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
        if self.pointee != old or self.slot not in (None, old):
            return None
        pointer, *others = self.references
        return MemoryOperand(
            self.text.replace(old, new),
            self.is_load,
            self.is_store,
            self.type,
            self.flags,
            self.orderings,
            new,
            self.slot and new,
            self.offset,
            self.alignment,
            self.address_space,
            self.range,
            (Reference(pointer.kind, new), *others),
        )

    @property
    def known_alignment(self) -> int:
        """Of the access itself. Where none is written, the size gives it."""
        size = self.size or 1
        bits = (self.alignment or size) | self.offset
        return bits & -bits

    @property
    def size(self) -> int | None:
        """In bytes; None when unknown or scalable."""
        return None if self.type is None or self.type.is_scalable else (self.type.bits + 7) // 8
