"""What a register or a part of the stack may be known to hold."""

from enum import Enum
from typing import Final

from mirls_backend.model import Block, Instruction
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


class Origin(Enum):
    ENTRY = "entry"
    """What a register held when the function was called."""
    REALIGNED = "realigned"
    """The stack pointer, once it has been rounded down."""
    DYNAMIC = "dynamic"
    """The stack pointer, once it has moved by an amount that only the running program knows."""
    STRAY = "stray"
    """The stack pointer, once it has been given something that is no address in the frame."""
    LEAP = "leap"
    """An amount that has been added to the stack pointer, and that may be taken off again."""
    LOST = "lost"
    """The stack pointer, once something has happened to it that is not followed."""


class Anchor:
    """A value whose number is not known, and from which others are at known distances."""

    __slots__ = ("is_on_stack", "origin", "source")

    def __init__(self, origin: Origin, source: Register | Instruction | Block, *, is_on_stack: bool) -> None:
        self.origin: Final = origin
        self.source: Final = source
        """The register that came with it, the instruction that made it, or the block where paths meet."""
        self.is_on_stack: Final = is_on_stack


class Known(NamedTuple):
    """`anchor + offset + scaled * vscale`. With no anchor, it is a number."""

    anchor: Anchor | None
    offset: int = 0
    scaled: int = 0

    def plus(self, offset: int, scaled: int = 0) -> "Known":
        return Known(self.anchor, self.offset + offset, self.scaled + scaled)

    def distance_from(self, other: "Known") -> "Known | None":
        """None if they have different anchors."""
        if self.anchor is not other.anchor:
            return None
        return Known(None, self.offset - other.offset, self.scaled - other.scaled)

    @property
    def origin(self) -> Origin | None:
        return self.anchor.origin if self.anchor else None

    @property
    def is_on_stack(self) -> bool:
        return self.anchor is not None and self.anchor.is_on_stack

    @property
    def entry_value_of(self) -> Register | None:
        source = self.anchor.source if self.anchor and not (self.offset or self.scaled) else None
        return source if isinstance(source, Register) else None

    @property
    def terms(self) -> str:
        """What follows the anchor's name, such as ` - 32`."""
        terms = [(self.offset, ""), (self.scaled, " * vscale")]
        return "".join(f" {'-' if n < 0 else '+'} {abs(n)}{unit}" for n, unit in terms if n)

    def __str__(self) -> str:
        """Such as `entry $sp - 32`."""
        if self.anchor is None:
            return "-" * self.terms.startswith(" -") + self.terms[3:] or "0"
        source = self.anchor.source
        if isinstance(source, Register):
            return f"entry ${source.name}{self.terms}"
        return f"{'unknown' if self.origin is Origin.LOST else self.anchor.origin.value} SP{self.terms}"


class Opaque(Enum):
    OTHER = "other"
    """Something that the function has worked out, on some path. It is no saved value."""
    UNKNOWN = "unknown"
    """Anything, so nothing is concluded from it."""


OTHER: Final = Opaque.OTHER
UNKNOWN: Final = Opaque.UNKNOWN
Value = Known | Opaque


def either(first: Value, second: Value) -> Value:
    if first == second:
        return first
    return UNKNOWN if first is UNKNOWN or second is UNKNOWN else OTHER
