"""What each of LoongArch's calling conventions saves."""

from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    convention_of,
)


class LoongArchConventions(Conventions):
    results = ("r4", "f0")
    exception = ("r4", "r5")

    def mask_name(self, function: Function) -> str | None:
        convention = convention_of(function)
        if convention == "preserve_mostcc" and self.tables.register_mask("csr_mostregs"):
            return "csr_mostregs"
        return "csr_noregs" if convention == "ghccc" else USUAL
