"""The choices that GlobalISel leaves to a target."""

from mirls_backend.targets import Facet


class GenericTypes(Facet):
    module = "generic_types"

    scalar_booleans = "one"
    vector_booleans = "all-ones"

    def vector_index_bits(self) -> int:
        return self.tables.pointer_bits(0)

    def boolean_contents(self, *, is_vector: bool, is_float: bool) -> str:
        """What true looks like in a wide register: "one", "all-ones", or "undefined" above the lowest bit."""
        return self.vector_booleans if is_vector else self.scalar_booleans
