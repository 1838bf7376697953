"""The VSX classes span the floating-point and the vector registers, and only VSX can copy between those."""

from mirls_backend.facets.renaming import Renaming, letters_of
from mirls_backend.tables import Register


class PowerPCRenaming(Renaming):
    def is_like(self, register: Register, other: Register) -> bool:
        is_condition_bit = register.name.startswith("cr") and other.name.startswith("cr")
        return is_condition_bit or letters_of(register) == letters_of(other)
