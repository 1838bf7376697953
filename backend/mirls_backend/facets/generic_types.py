"""The choices that GlobalISel leaves to a target."""

from mirls_backend.facets import Facet
from mirls_backend.model import LowLevelType


class GenericTypes(Facet):
    module = "generic_types"

    scalar_booleans = "one"
    vector_booleans = "all-ones"
    tells_kinds_apart = False
    """Whether `i32` and `f32` are types of their own. Other targets read both as `s32`."""

    def agree(self, first: LowLevelType, second: LowLevelType) -> bool:
        """Whether LLVM takes the two for one type. `s32` agrees with `i32` and with `f32`."""
        if first.kind == second.kind or (self.tells_kinds_apart and "s" not in (first.kind, second.kind)):
            return first == second
        return first.without_kind == second.without_kind

    def vector_index_bits(self) -> int:
        return self.tables.pointer_bits(0)

    def boolean_contents(self, *, is_vector: bool, is_float: bool) -> str:
        """What true looks like in a wide register: "one", "all-ones", or "undefined" above the lowest bit."""
        return self.vector_booleans if is_vector else self.scalar_booleans
