"""The width of a vector index, and what true looks like in a wide register."""

from mirls_backend.facets.generic_types import GenericTypes


class AmdgpuGenericTypes(GenericTypes):
    vector_booleans = "one"
    tells_kinds_apart = True

    def vector_index_bits(self) -> int:
        return 32
