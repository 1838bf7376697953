"""`MOVW` moves only the pairs that start at an even register, though its class has the others too."""

from mirls_backend.facets.renaming import Renaming
from mirls_backend.tables import Register


class AvrRenaming(Renaming):
    def is_like(self, register: Register, other: Register) -> bool:
        return not register.subregisters or (register.encoding - other.encoding) % 2 == 0
