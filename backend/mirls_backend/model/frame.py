"""A function's stack frame."""

from collections.abc import Mapping

from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


class StackObject(NamedTuple):
    slot: str
    """`%stack.0` or `%fixed-stack.0`."""
    size: int = 0
    kind: str = "default"
    """`default`, `spill-slot` or `variable-sized`."""
    offset: int = 0
    alignment: int = 1
    name: str = ""
    """Of its alloca."""
    stack_id: str = "default"
    callee_saved: Register | None = None
    is_restored: bool = True
    """Whether the epilogue loads `callee_saved` back."""

    @property
    def is_fixed(self) -> bool:
        return self.slot.startswith("%fixed")

    @property
    def is_spill_slot(self) -> bool:
        return self.kind == "spill-slot"


class Frame(NamedTuple):
    objects: Mapping[str, StackObject]
    info: Mapping[str, bool | int | str]
    """The keys of `frameInfo` that are written, with their values."""
