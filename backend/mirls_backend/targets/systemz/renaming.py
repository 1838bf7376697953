"""The registers that only some CPUs have."""

from mirls_backend.facets.renaming import Renaming, letters_of
from mirls_backend.model import Function
from mirls_backend.model.compilation import surely_has
from mirls_backend.tables import Register


class SystemZRenaming(Renaming):
    def is_spare(self, function: Function, register: Register) -> bool:
        return register.encoding < 16 or surely_has(function, "vector")

    def is_like(self, register: Register, other: Register) -> bool:
        """Low words stay low words, since a Mux pseudo may need all its registers in one half."""
        return letters_of(register) == letters_of(other)
