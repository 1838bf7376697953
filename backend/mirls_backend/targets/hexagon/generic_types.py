"""What true looks like in a wide register."""

from mirls_backend.facets.generic_types import GenericTypes


class HexagonGenericTypes(GenericTypes):
    scalar_booleans = vector_booleans = "undefined"
