"""What each of ARM's calling conventions and interrupt handlers saves."""

from mirls_backend.facets.arm_family import is_darwin
from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.facets.frames import has_dynamic_slot, needs_realignment
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    attributes_of,
    convention_of,
    has_swift_error,
)


class ArmConventions(Conventions):
    listed = r"[rd]\d+|lr|fpscr|fpexc"
    results = ("r0", "d0")
    exception = ("r0", "r1")

    def mask_name(self, function: Function) -> str | None:
        attributes, convention = attributes_of(function), convention_of(function)
        system = "ios" if is_darwin(self.tables) else "aapcs"
        if convention == "ghccc":
            return "csr_noregs"
        if convention == "cfguard_checkcc":
            name = "csr_win_aapcs_cfguard_check"
        elif convention == "swifttailcc":
            name = f"csr_{system}_swifttail"
        elif "interrupt" in attributes:
            name = self._of_handler(attributes)
        elif has_swift_error(function):
            name = f"csr_{system}_swifterror"
        else:
            return "csr_ios_cxx_tls" if convention == "cxx_fast_tlscc" and system == "ios" else USUAL
        # Windows has one list for every frame whose size it cannot describe.
        is_irregular = has_dynamic_slot(function) or needs_realignment(function, 4)
        return None if self.tables.os == "windows" and is_irregular else name

    def _of_handler(self, attributes: dict[str, str]) -> str:
        saves_floats = "save-fp" in attributes and self.has("fpregs") and self.tables.llvm_version >= 21
        if self.has("mclass"):
            return "csr_aapcs_fp" if saves_floats else "csr_aapcs"
        name = "csr_fiq" if attributes["interrupt"] == "FIQ" else "csr_genericint"
        return f"{name}_fp{'_neon' * self.has('neon')}" if saves_floats else name
