"""The width of a vector index, and what true looks like in a wide register."""

from mirls_backend.facets.generic_types import GenericTypes


class SpirvGenericTypes(GenericTypes):
    scalar_booleans = vector_booleans = "undefined"

    def vector_index_bits(self) -> int:
        return 32
