"""Which CPU features an opcode needs."""

from mirls_backend.tables import Opcode
from mirls_backend.targets import Facet


class Features(Facet):
    module = "features"

    is_checked = False
    """Whether `required` is known to name nothing that the target's own compiler output can lack."""

    def required(self, opcode: Opcode) -> tuple[str, ...]:
        """Spelt as in `-mattr`. The opcode needs all of them, and maybe more."""
        return self.tables.required_features(opcode)

    def missing(self, opcode: Opcode) -> tuple[str, ...]:
        return tuple(name for name in self.required(opcode) if name not in self.tables.features)

    def first_cpu(self, feature: str) -> str:
        """The oldest CPU that has the feature, on a target whose CPUs form one line; else empty."""
        return ""
