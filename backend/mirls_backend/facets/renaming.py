"""What ties a value to its physical register, beyond the classes of the operands that name it."""

from mirls_backend.facets import Facet
from mirls_backend.model import Function
from mirls_backend.tables import Register


class Renaming(Facet):
    module = "renaming"

    def is_spare(self, function: Function, register: Register) -> bool:
        """Whether it may be given a value wherever it is neither live nor reserved."""
        return True
