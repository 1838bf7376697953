"""A register's channel decides which slot of a group can write it."""

from mirls_backend.facets.renaming import Renaming, letters_of
from mirls_backend.tables import Register


class R600Renaming(Renaming):
    def is_like(self, register: Register, other: Register) -> bool:
        return letters_of(register) == letters_of(other)
