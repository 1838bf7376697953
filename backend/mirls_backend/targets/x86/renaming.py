"""The registers that an x86 instruction cannot name, though their class has them."""

from mirls_backend.facets.renaming import Renaming
from mirls_backend.model import Function
from mirls_backend.tables import Register

_HIGH_BYTES = ("ah", "bh", "ch", "dh")


class X86Renaming(Renaming):
    def is_spare(self, function: Function, register: Register) -> bool:
        # No instruction with a REX prefix can name a high byte, and the x87 registers form a stack.
        return register.name not in _HIGH_BYTES and not register.name.startswith(("fp", "st"))
