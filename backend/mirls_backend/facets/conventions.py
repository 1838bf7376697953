"""Which registers a function must hand back unchanged, and which hold its result."""

import re
from functools import cached_property

from mirls_backend.facets import Facet
from mirls_backend.model import Function, Target
from mirls_backend.model.compilation import attributes_of, convention_of
from mirls_backend.tables import Opcode, Register, set_bits
from mirls_grammar.calling_conventions import KNOWN_CONVENTIONS

USUAL = "usual"
"""Stands for the registers that the subtarget's default convention saves."""

_PLAIN_CONVENTIONS = ("ccc", "fastcc", "coldcc")
_OTHER_SAVES = ("interrupt", "signal", "no_caller_saved_registers", "no_callee_saved_registers")


class Conventions(Facet):
    """Each list that a convention saves is in the tables as a register mask, so a target only names one."""

    module = "conventions"

    listed: str = ".*"
    """A pattern for the registers that such a list can name. A mask also holds the tuples of those."""
    results: tuple[str, ...] = ()
    """The registers in which the usual convention returns a single value."""
    exception: tuple[str, ...] = ()
    """Those in which the unwinder may hand a landing pad the exception and its type."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._lists: dict[str, tuple[Register, ...] | None] = {USUAL: self.tables.callee_saved}

    @cached_property
    def result_units(self) -> int:
        units = 0
        for register in filter(None, map(self.tables.register, self.results)):
            units |= register.units
        return units

    def passes_results(self, opcode: Opcode) -> bool:
        """Whether the registers that it lists go back to a caller."""
        return opcode.is_return and not opcode.is_call

    def callee_saved(self, function: Function) -> tuple[Register, ...] | None:
        """None when that is not known."""
        if function.header.callee_saved is not None:
            return function.header.callee_saved
        name = self.mask_name(function) if convention_of(function) in KNOWN_CONVENTIONS else None
        # Without the CPU, the choice among a convention's lists would be a guess.
        if name is None or (name != USUAL and not self.target.is_cpu_known):
            return None
        if name not in self._lists:
            self._lists[name] = self.list_named(name)
        return self._lists[name]

    def mask_name(self, function: Function) -> str | None:
        is_plain = convention_of(function) in _PLAIN_CONVENTIONS
        return USUAL if is_plain and attributes_of(function).keys().isdisjoint(_OTHER_SAVES) else None

    def list_named(self, mask_name: str) -> tuple[Register, ...] | None:
        mask = self.tables.register_mask(mask_name)
        if mask is None:
            return None
        names, is_listed = self.tables.register_names, re.compile(self.listed).fullmatch
        found = [self.tables.register_at(n) for n in set_bits(mask.preserved) if is_listed(names[n - 1])]
        parts = 0
        for register in found:
            parts |= register.with_subregisters & ~register.bit
        return tuple(register for register in found if not register.bit & parts)

    def has(self, *features: str) -> bool:
        """Whether the subtarget has any of them."""
        return not self.tables.features.isdisjoint(features)


class SingleConvention(Conventions):
    """For targets that take no notice of conventions and attributes."""

    def mask_name(self, function: Function) -> str | None:
        return USUAL
