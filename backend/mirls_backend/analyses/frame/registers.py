"""The registers whose values are followed, each with its place in a state."""

from functools import lru_cache
from typing import Final

from mirls_backend.analyses.frame.values import OTHER, Anchor, Known, Origin, Value
from mirls_backend.facets.frame_code import FrameCode
from mirls_backend.facets.frame_steps import SPARE
from mirls_backend.facets.reserved import Reserved
from mirls_backend.model import Function
from mirls_backend.tables import Register


class Followed:
    """None of them overlaps another. Functions with the same callee-saved registers share one of these."""

    def __init__(self, code: FrameCode, callee_saved: tuple[Register, ...], reserved: int) -> None:
        self.code: Final = code
        self.link: Final = code.named(code.link)
        parts = [part for register in callee_saved for part in code.saved_parts(register)]
        parts = [each for each in dict.fromkeys(parts) if len(_inside(each, parts)) < 2]
        own = (each for each in parts if not any(each in _inside(other, parts) for other in parts))
        self.callee_saved: Final = (
            *dict.fromkeys(each for each in own if each not in (code.stack_pointer, self.link)),
        )
        """Without the stack pointer and the link register."""
        others = (*code.general_registers, *map(code.named, code.special), self.link, SPARE)
        self.registers: Final = tuple(dict.fromkeys((code.stack_pointer, *self.callee_saved, *others)))
        self.places: Final = {register: place for place, register in enumerate(self.registers)}
        self.entry_values: Final = self._entry_values(reserved)
        """Of the registers whose first value matters."""
        self.on_entry: Final[list[Value]] = [
            Known(None) if each.is_constant else self.entry_values.get(each, OTHER) for each in self.registers
        ]
        self._kept_by_calls = reserved | code.stack_pointer.bit
        self._overlapping: dict[Register, tuple[int, ...]] = {}
        self._clobbered: dict[int, tuple[int, ...]] = {}

    def _entry_values(self, reserved: int) -> dict[Register, Known]:
        code, values = self.code, {}
        # A shadow stack has a reserved register for its pointer.
        pointers = (each for each in code.general_registers if each.bit & reserved)
        for register in (code.stack_pointer, self.link, *self.callee_saved, *pointers):
            is_stack = register is code.stack_pointer
            values[register] = Known(Anchor(Origin.ENTRY, register, is_on_stack=is_stack))
        together = [register for register in values if register.name in code.saved_together]
        return values | dict.fromkeys(together, values[together[0]]) if together else values

    def overlapping(self, register: Register) -> tuple[int, ...]:
        found = self._overlapping.get(register)
        if found is None:
            places = (n for n, each in enumerate(self.registers) if each.units & register.units)
            found = self._overlapping[register] = () if register.is_constant else tuple(places)
        return found

    def inside(self, register: Register) -> list[Register]:
        """Those that it holds all of, as a vector register may."""
        if register in self.places:
            return [register]
        parts = (self.registers[place] for place in self.overlapping(register))
        return sorted(
            (each for each in parts if each.bit & register.with_subregisters), key=lambda r: r.encoding
        )

    def clobbered_by(self, preserved: int) -> tuple[int, ...]:
        """By a call with this mask."""
        found = self._clobbered.get(preserved)
        if found is None:
            kept = preserved | self._kept_by_calls
            found = self._clobbered[preserved] = tuple(
                place
                for place, each in enumerate(self.registers)
                if not (each.bit & kept or each.is_constant)
            )
        return found


STACK_POINTER: Final = 0
"""Its place."""


def followed_in(function: Function, callee_saved: tuple[Register, ...]) -> Followed:
    target = function.target
    return _followed(FrameCode.of(target), callee_saved, Reserved.of(target).always_reserved(function))


_followed = lru_cache(maxsize=64)(Followed)


def _inside(whole: Register, registers: list[Register]) -> set[Register]:
    """A list may have a register beside its lower half, or a tuple beside its members."""
    return {each for each in registers if each is not whole and whole.with_subregisters & each.bit}
