"""The choices that GlobalISel leaves to a target."""

from mirls_backend.targets import Facet


class GenericTypes(Facet):
    module = "generic_types"

    def vector_index_bits(self) -> int:
        return self.tables.pointer_bits(0)
