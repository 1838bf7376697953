"""What true looks like in a wide register."""

from mirls_backend.facets.generic_types import GenericTypes


class MipsGenericTypes(GenericTypes):
    def boolean_contents(self, *, is_vector: bool, is_float: bool) -> str:
        return "all-ones" if is_vector or (is_float and "mips32r6" in self.tables.features) else "one"
