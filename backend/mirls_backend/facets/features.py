"""Which CPU features an opcode needs."""

from mirls_backend.facets import Facet
from mirls_backend.tables import Opcode


class Features(Facet):
    module = "features"

    is_checked = True
    """Whether a missing feature is worth a warning."""

    def required(self, opcode: Opcode) -> tuple[str, ...]:
        """The opcode needs all of these, and maybe more. Each is spelt as in `-mattr`, or reads "a or b"."""
        return self.tables.required_features(opcode)

    def missing(self, opcode: Opcode) -> tuple[str, ...]:
        present = self.tables.features
        needs = () if "all" in present else self.required(opcode)
        return needs and tuple(need for need in needs if present.isdisjoint(need.split(" or ")))

    def first_cpu(self, feature: str) -> str:
        """The oldest CPU that has the feature, on a target whose CPUs form one line; else empty."""
        return ""
