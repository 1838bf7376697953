"""The width of a vector index, which here is not tied to that of a pointer."""

from mirls_backend.facets.generic_types import GenericTypes


class AArch64GenericTypes(GenericTypes):
    tells_kinds_apart = True

    def vector_index_bits(self) -> int:
        return 64
