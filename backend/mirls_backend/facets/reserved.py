"""Which registers a function may not allocate.

llc settles that when it has read the function. What only a compilation knows, and MIR does not record, plays
no part.
"""

from collections.abc import Iterator
from functools import cached_property

from mirls_backend.facets import Facet
from mirls_backend.facets.frames import (
    asks_for_frame_pointer,
    asks_to_spare_frame_register,
    has_dynamic_slot,
    has_flag,
    needs_realignment,
)
from mirls_backend.model import Function, Target
from mirls_backend.model.compilation import attributes_of, has_hidden_flags
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple

_MOST_GATHERED = 256


class Bounds(NamedTuple):
    """A set of registers that is not known exactly: it holds `surely`, and lies within `maybe`."""

    surely: int
    maybe: int


Reservations = Iterator[tuple[int, bool | None]]
"""Sets of registers, each with whether the function reserves it; None where that is in doubt."""


class Reserved(Facet):
    """A target's subclass narrows the doubt: by default, what any frame may reserve is in `maybe`."""

    module = "reserved"

    reserved_while_compiling: tuple[str, ...] = ()
    """Registers that a compilation may reserve for a reason that MIR does not record."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._gathered: dict[tuple[tuple[str, ...], str], int] = {}

    def reserved(self, function: Function) -> Bounds:
        tables = self.tables
        surely = maybe = self.always_reserved(function)
        are_settings_known = self.target.is_cpu_known and not has_hidden_flags(function.llc_arguments)
        is_known = are_settings_known and not (function.is_header_partial or function.broken.frame)
        for registers, is_reserved in self.reservations(function):
            if is_reserved and is_known:
                surely |= registers
            if is_reserved is not False or not is_known:
                maybe |= registers
        if not are_settings_known:
            surely &= tables.stack_pointer.bit if tables.stack_pointer else 0
        return Bounds(surely, maybe if is_known else maybe | tables.maybe_reserved)

    def was_reserved(self, function: Function, register: Register) -> bool:
        """Whether the compilation that wrote the function may have reserved it, though llc now does not."""
        return register.name in self.reserved_while_compiling

    def always_reserved(self, function: Function) -> int:
        """Whatever the frame is like."""
        return self._reserved_in_both_frames

    @cached_property
    def _reserved_in_both_frames(self) -> int:
        return self.tables.reserved & self.tables.reserved_with_frame_pointer

    def reservations(self, function: Function) -> Reservations:
        is_asked_for = asks_for_frame_pointer(function) or has_dynamic_slot(function)
        yield self.frame_pointer, (is_asked_for and "naked" not in attributes_of(function)) or None
        yield self.tables.maybe_reserved, None

    @property
    def frame_pointer(self) -> int:
        return self.tables.reserved_with_frame_pointer & ~self.tables.reserved

    def aliases(self, *names: str) -> int:
        """Every register that overlaps one of these. Names that this LLVM lacks are passed over."""
        return self._gather(names, "aliases")

    def with_superregisters(self, *names: str) -> int:
        return self._gather(names, "with_superregisters")

    def _gather(self, names: tuple[str, ...], relation: str) -> int:
        bits = self._gathered.get((names, relation))
        if bits is None:
            if len(self._gathered) >= _MOST_GATHERED:
                self._gathered.clear()
            bits = 0
            for register in filter(None, map(self.tables.register, names)):
                bits |= getattr(register, relation)
            self._gathered[names, relation] = bits
        return bits


class ReservedByFrame(Reserved):
    """For targets whose reasons to keep a frame pointer are known. Besides a request and a slot of variable
    size, those are the ones that the class lists.
    """

    frame_pointer_flags: tuple[str, ...] = ("isFrameAddressTaken",)
    """Keys of the header or its `frameInfo`."""
    realigns_with_frame_pointer = True
    base_pointer: tuple[str, ...] = ()
    """It is reserved with every register that holds it."""
    spares_frame_register_since: int | None = None
    """The first LLVM in which a function may reserve it without having a frame pointer."""

    def reservations(self, function: Function) -> Reservations:
        yield self.frame_pointer, self.reserves_frame_pointer(function)
        if self.base_pointer:
            yield self.with_superregisters(*self.base_pointer), self.has_base_pointer(function)

    def reserves_frame_pointer(self, function: Function) -> bool | None:
        since = self.spares_frame_register_since
        can_spare = since is not None and self.tables.llvm_version >= since
        return (can_spare and asks_to_spare_frame_register(function)) or self.has_frame_pointer(function)

    def has_frame_pointer(self, function: Function) -> bool | None:
        if self.tables.llvm_version >= 20 and "naked" in attributes_of(function):
            return False
        return self.needs_frame_pointer(function)

    def needs_frame_pointer(self, function: Function) -> bool | None:
        return (
            asks_for_frame_pointer(function)
            or has_dynamic_slot(function)
            or has_flag(function, *self.frame_pointer_flags)
            or (self.realigns_with_frame_pointer and self.is_realigned(function))
        )

    def has_base_pointer(self, function: Function) -> bool | None:
        """Neither the frame pointer nor the stack pointer then has a known distance to the slots."""
        return has_dynamic_slot(function) and self.is_realigned(function)

    def is_realigned(self, function: Function) -> bool:
        is_needed = needs_realignment(function, self.stack_alignment(function))
        return is_needed and "no-realign-stack" not in attributes_of(function)

    def stack_alignment(self, function: Function) -> int:
        return self.tables.stack_alignment
