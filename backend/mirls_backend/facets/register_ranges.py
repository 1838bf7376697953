"""Instructions that name a range of registers by its two ends."""

from mirls_backend.facets import Facet
from mirls_backend.model import Instruction
from mirls_backend.tables import Register


class RegisterRanges(Facet):
    module = "register_ranges"

    def members(self, instruction: Instruction) -> list[Register]:
        """The whole range, if it has one. A load writes these registers, and a store reads them."""
        return []
