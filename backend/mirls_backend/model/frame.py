"""A function's stack frame."""

from mirls_backend.readers.body.text import NOWHERE
from mirls_backend.tables import Register
from mirls_grammar.text import Span


class StackObject:
    __slots__ = ("alignment", "callee_saved", "kind", "name", "offset", "size", "slot", "span", "stack_id")

    def __init__(self, slot: str, size: int = 0, kind: str = "default", span: Span = NOWHERE) -> None:
        self.slot = slot
        """`%stack.0` or `%fixed-stack.0`."""
        self.size = size
        self.kind = kind
        """`default`, `spill-slot` or `variable-sized`."""
        self.span = span
        """Of its id in the header."""
        self.name = ""
        """Of its alloca."""
        self.offset = 0
        self.alignment = 1
        self.stack_id = "default"
        self.callee_saved: Register | None = None

    @property
    def is_fixed(self) -> bool:
        return self.slot.startswith("%fixed")

    @property
    def is_spill_slot(self) -> bool:
        return self.kind == "spill-slot"


class Frame:
    __slots__ = ("info", "is_broken", "objects")

    def __init__(self) -> None:
        self.objects: dict[str, StackObject] = {}
        self.info: dict[str, bool | int | str] = {}
        """The keys of `frameInfo` that are written, with their values."""
        self.is_broken = False
        """An entry could not be read, so a slot that seems undefined may not be."""
