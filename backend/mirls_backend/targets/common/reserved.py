"""Which registers a function may not allocate, and which it must hand back unchanged."""

from collections.abc import Iterable
from typing import NamedTuple

from mirls_backend.model import Function
from mirls_backend.tables import Register
from mirls_backend.targets import Facet

_PLAIN_CONVENTIONS = ("ccc", "fastcc", "coldcc")
_SAVES_MORE = ("interrupt", "signal", "no_caller_saved_registers", "no_callee_saved_registers")


class Bounds(NamedTuple):
    """A set of registers that is not known exactly, as two bit sets: it holds `surely` and lies in `maybe`."""

    surely: int
    maybe: int


class Reserved(Facet):
    module = "reserved"

    def reserved(self, function: Function) -> Bounds:
        tables = self.tables
        plain, framed = tables.reserved, tables.reserved_with_frame_pointer
        if function.has_broken_header or function.frame.is_broken:
            return Bounds(plain & framed, tables.maybe_reserved)
        if self.keeps_frame_pointer(function):
            return Bounds(framed, tables.maybe_reserved)
        return Bounds(plain & framed, tables.maybe_reserved)

    def keeps_frame_pointer(self, function: Function) -> bool:
        """Whether it asks for one, by an attribute or a slot of variable size. Targets have more reasons."""
        wish = function.ir.attributes.get("frame-pointer", "") if function.ir else ""
        return (
            wish == "all"
            or (wish.startswith("non-leaf") and function.frame.info.get("hasCalls") is True)
            or any(slot.kind == "variable-sized" for slot in function.frame.objects.values())
        )

    def callee_saved(self, function: Function) -> tuple[Register, ...] | None:
        """None when the function's calling convention is not one that mirls knows."""
        if function.callee_saved is not None:
            return function.callee_saved
        ir = function.ir
        if ir and (
            ir.calling_convention not in _PLAIN_CONVENTIONS
            or any(name in ir.attributes for name in _SAVES_MORE)
        ):
            return None
        return self.tables.callee_saved

    def aliases(self, names: Iterable[str]) -> int:
        """Every register that overlaps one of these. Names that this LLVM lacks are passed over."""
        bits = 0
        for register in filter(None, map(self.tables.register, names)):
            bits |= register.aliases
        return bits
