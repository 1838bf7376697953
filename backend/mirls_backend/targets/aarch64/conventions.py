"""What each of AArch64's calling conventions saves."""

from mirls_backend.facets.arm_family import is_darwin
from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    convention_of,
    has_swift_error,
)
from mirls_grammar.calling_conventions import ARM64EC_THUNK

_ON_EVERY_SYSTEM = {
    "ghccc": "csr_aarch64_noregs",
    "preserve_nonecc": "csr_aarch64_noneregs",
    "anyregcc": "csr_aarch64_allregs",
    ARM64EC_THUNK: "csr_win_aarch64_arm64ec_thunk",
    "cfguard_checkcc": "csr_win_aarch64_cfguard_check",
}
_SUFFIXES = {
    "aarch64_vector_pcs": "aavpcs",
    "aarch64_sve_vector_pcs": "sve_aapcs",
    "swifttailcc": "aapcs_swifttail",
    "preserve_mostcc": "rt_mostregs",
    "preserve_allcc": "rt_allregs",
}
_OWN_SUFFIXES = {
    "darwin_": {"win64cc": "aapcs_win64", "cxx_fast_tlscc": "cxx_tls"},
    "": {"win64cc": "aapcs_x18"},
}


class AArch64Conventions(Conventions):
    listed = r"[xdqzp]\d+|fp|lr|sp"
    results = ("x0", "q0")
    exception = ("x0", "x1")

    def mask_name(self, function: Function) -> str | None:
        system = "darwin_" if is_darwin(self.tables) else "win_" * (self.tables.os == "windows")
        convention = convention_of(function)
        name = self._of_convention(convention, system)
        if not has_swift_error(function):
            return name
        # Releases differ on whether the convention or the parameter decides.
        if name == USUAL or self.tables.llvm_version >= 22:
            return f"csr_{system}aarch64_aapcs_swifterror"
        return None

    def _of_convention(self, convention: str, system: str) -> str:
        if convention in _ON_EVERY_SYSTEM:
            return _ON_EVERY_SYSTEM[convention]
        suffix = _SUFFIXES.get(convention) or _OWN_SUFFIXES.get(system, {}).get(convention)
        name = f"csr_{system}aarch64_{suffix}"
        # Windows gained its own lists one by one.
        return name if self.tables.register_mask(name) else USUAL
