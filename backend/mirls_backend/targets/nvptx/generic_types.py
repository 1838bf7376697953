"""What true looks like in a wide register."""

from mirls_backend.facets.generic_types import GenericTypes


class NvptxGenericTypes(GenericTypes):
    scalar_booleans = "all-ones"
