"""How people speak of a physical register."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from mirls_backend.facets import Facet
from mirls_backend.tables import Register, RegisterClass, set_bits

TEMPORARY = "a temporary, which a call may change"
SAVED = "preserved across calls"
_SYNTHESIZED = r".*_(and|with)_.*|anonymous_\d+"


def arguments(names: str, *, results: int = 0, kind: str = "") -> dict[str, str]:
    """The roles of the registers that carry arguments in this order, the first few of them results too."""
    roles = {}
    for place, name in enumerate(names.split(), 1):
        result = "" if place > results else ", and the result" if place == 1 else f", and result {place}"
        roles[name] = f"{kind} argument {place}{result}".lstrip()
    return roles


def numbered(form: str, *numbers: Iterable[int]) -> str:
    """`numbered("x{}", range(2))` is "x0 x1"."""
    return " ".join(form.format(number) for each in numbers for number in each)


def alike(names: str, role: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), role)


class RegisterWords(Facet):
    module = "register_words"

    ordinary_classes: tuple[str, ...] = ()
    """Patterns for the classes that a register is known by, where that is not its largest. The first wins."""

    def abi_roles(self) -> Mapping[str, str]:
        """What the subtarget's C convention uses each register for. Its parts and wholes share that."""
        return {}

    def ordinary_class(self, register: Register) -> RegisterClass | None:
        """Not one of the many that TableGen derives from others."""
        for pattern in self.ordinary_classes:
            if found := [each for each in register.classes if re.fullmatch(pattern, each.name)]:
                return found[0]
        named = [each for each in register.classes if not re.fullmatch(_SYNTHESIZED, each.name)]
        return max(
            named,
            key=lambda each: (each.is_allocatable, each.members.bit_count(), -len(each.name)),
            default=None,
        )

    def abi_role(self, register: Register) -> str:
        if register.name in self._roles or self.is_tuple(register):
            return self._roles.get(register.name, "")
        nested = set_bits(register.with_subregisters | register.with_superregisters)
        roles = {self._roles.get(self.tables.register_at(number).name) for number in nested} - {None}
        return str(roles.pop()) if len(roles) == 1 else ""

    def is_tuple(self, register: Register) -> bool:
        """Whether it only groups registers that stand on their own, as `$x0_x1` and SystemZ's `$r6q` do."""
        parts = register.subregisters.values()
        pieces = register.name.split("_")
        if len(pieces) > 1 and {pieces[0], pieces[-1]} <= {part.name for part in parts}:
            return True
        numbers = {part.dwarf_number for part in parts} - {None}
        return len(numbers) > 1 and register.dwarf_number in (None, *numbers)

    @cached_property
    def _roles(self) -> Mapping[str, str]:
        return self.abi_roles()
