"""What each of SystemZ's calling conventions saves."""

from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    convention_of,
    has_swift_error,
)


class SystemZConventions(Conventions):
    listed = r"[rf]\d+d|v\d+"
    results = ("r2d", "f0d", "v24")
    exception = ("r6d", "r7d", "r1d", "r2d")

    def mask_name(self, function: Function) -> str | None:
        convention = convention_of(function)
        if self.tables.os == "zos":
            return "csr_systemz_xplink64" + "_vector" * self.has("vector")
        if convention == "ghccc":
            return "csr_systemz_noregs"
        if convention == "anyregcc":
            return "csr_systemz_allregs" + "_vector" * self.has("vector")
        return "csr_systemz_swifterror" if has_swift_error(function) else USUAL
