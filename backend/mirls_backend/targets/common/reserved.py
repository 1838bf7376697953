"""Which registers a function may not allocate, and which it must hand back unchanged."""

from collections.abc import Iterable
from typing import NamedTuple

from mirls_backend.model import Function, analysis
from mirls_backend.tables import Register
from mirls_backend.targets import Facet
from mirls_grammar.yaml import Scalar

_OTHER_SAVES = ("interrupt", "signal", "no_caller_saved_registers", "no_callee_saved_registers")
_FRAME_ATTRIBUTES = ("stackrealign", "alignstack", "naked")
_FRAME_FLAGS = ("isFrameAddressTaken", "hasStackMap", "hasPatchPoint", "hasOpaqueSPAdjustment")
_FUNCTION_FLAGS = ("exposesReturnsTwice", "hasEHFunclets", "callsEHReturn", "callsUnwindInit", "hasWinCFI")


class Bounds(NamedTuple):
    """A set of registers that is not known exactly: it holds `surely`, and lies within `maybe`."""

    surely: int
    maybe: int


class Reserved(Facet):
    """A target's subclass narrows the doubt: by default, what any frame may reserve is in `maybe`."""

    module = "reserved"

    plain_conventions: tuple[str, ...] = ("ccc", "fastcc", "coldcc")
    """Those that save the same registers as the default one."""
    reserved_while_compiling: tuple[str, ...] = ()
    """Registers that a compilation may reserve for a reason that MIR does not record."""

    def reserved(self, function: Function) -> Bounds:
        tables = self.tables
        plain, framed = tables.reserved, tables.reserved_with_frame_pointer
        others = self.reserved_on_request(function)
        if not self.target.is_cpu_known:
            return Bounds(
                tables.stack_pointer.bit & plain if tables.stack_pointer else 0,
                tables.maybe_reserved | others,
            )
        if function.has_broken_header or function.frame.is_broken:
            return Bounds(plain & framed, tables.maybe_reserved | others)
        has_frame_pointer = self.has_frame_pointer(function)
        surely = framed if has_frame_pointer else plain & framed
        if self.may_have_base_pointer(function):
            return Bounds(surely, tables.maybe_reserved | others)
        return Bounds(surely, plain | others | (0 if has_frame_pointer is False else framed))

    def has_frame_pointer(self, function: Function) -> bool | None:
        """None when that is in doubt."""
        return True if asks_for_frame_pointer(function) else None

    def may_have_base_pointer(self, function: Function) -> bool:
        """Or any other register that only some frames reserve."""
        return True

    def reserved_on_request(self, function: Function) -> int:
        """What the function's attributes or llc's flags may reserve besides."""
        return 0

    def callee_saved(self, function: Function) -> tuple[Register, ...] | None:
        """None when the function's calling convention is not one that mirls knows."""
        if function.callee_saved is not None:
            return function.callee_saved
        ir = function.ir
        if ir and (
            ir.calling_convention not in self.plain_conventions or ir.attributes.keys() & _OTHER_SAVES
        ):
            return None
        return self.tables.callee_saved

    def aliases(self, names: Iterable[str]) -> int:
        """Every register that overlaps one of these. Names that this LLVM lacks are passed over."""
        bits = 0
        for register in filter(None, map(self.tables.register, names)):
            bits |= register.aliases
        return bits


class ReservedByFrame(Reserved):
    """For targets where an ordinary frame reserves nothing, unless it asks for a frame pointer."""

    def has_frame_pointer(self, function: Function) -> bool | None:
        if asks_for_frame_pointer(function):
            return True
        return None if mentions_frame_pointer(function) or has_unusual_frame(function) else False

    def may_have_base_pointer(self, function: Function) -> bool:
        return has_unusual_frame(function)


def attributes_of(function: Function) -> dict[str, str]:
    return function.ir.attributes if function.ir else {}


def convention_of(function: Function) -> str:
    return function.ir.calling_convention if function.ir else "ccc"


def has_llc_flag(function: Function, name: str) -> bool:
    return name in " ".join(function.llc_arguments)


def has_dynamic_slot(function: Function) -> bool:
    slots = function.frame.objects
    return bool(slots) and any(slot.kind == "variable-sized" for slot in slots.values())


def asks_for_frame_pointer(function: Function) -> bool:
    attributes = attributes_of(function)
    wish = attributes.get("frame-pointer", "")
    has_calls = function.frame.info.get("hasCalls") is True
    is_wished = wish == "all" or (wish.startswith("non-leaf") and has_calls)
    return (is_wished or has_dynamic_slot(function)) and "naked" not in attributes


def mentions_frame_pointer(function: Function) -> bool:
    """Some targets reserve the register for a wish that does not make the function set it up."""
    wish = attributes_of(function).get("frame-pointer")
    return has_llc_flag(function, "frame-pointer") if wish is None else wish != "none"


@analysis
def has_unusual_frame(function: Function) -> bool:
    """Whether the stack may be realigned, grow at run time, or be looked at from outside."""
    info, usual = function.frame.info, function.target.tables.stack_alignment
    for slot in function.frame.objects.values():
        if slot.alignment > usual:
            return True
    for key, flag in function.header.entries if function.header else ():
        if key.value in _FUNCTION_FLAGS and isinstance(flag, Scalar) and flag.value != "false":
            return True
    alignment = info.get("maxAlignment")
    return (
        has_dynamic_slot(function)
        or any(map(info.get, _FRAME_FLAGS))
        or (isinstance(alignment, int) and alignment > usual)
        or not attributes_of(function).keys().isdisjoint(_FRAME_ATTRIBUTES)
        or has_llc_flag(function, "stackrealign")
    )
