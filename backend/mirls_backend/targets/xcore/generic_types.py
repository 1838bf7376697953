"""What true looks like in a wide register."""

from mirls_backend.facets.generic_types import GenericTypes


class XCoreGenericTypes(GenericTypes):
    vector_booleans = "one"
