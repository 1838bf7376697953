"""What each of X86's calling conventions saves."""

from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.facets.frames import (
    has_flag,
)
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    attributes_of,
    convention_of,
    has_swift_error,
)
from mirls_grammar.calling_conventions import HIPE


class X86Conventions(Conventions):
    results = ("rax", "xmm0")
    exception = ("rax", "rdx")

    def mask_name(self, function: Function) -> str | None:
        attributes, convention = attributes_of(function), convention_of(function)
        if "no_caller_saved_registers" in attributes:
            convention = "x86_intrcc"
        if "no_callee_saved_registers" in attributes or convention in ("ghccc", HIPE):
            return "csr_noregs"
        if name := self._of_convention(convention):
            return name
        returns_to_handler = has_flag(function, "callsEHReturn")
        if convention == "x86_64_sysvcc":
            return "csr_64ehret" if returns_to_handler else "csr_64"
        if self.tables.arch != "x86_64":
            return "csr_32ehret" if returns_to_handler else USUAL
        if has_swift_error(function):
            return f"csr_{self._system}_swifterror"
        return "csr_64ehret" if returns_to_handler and self.tables.os not in ("windows", "uefi") else USUAL

    @property
    def _system(self) -> str:
        if self.tables.arch != "x86_64":
            return "32"
        return "win64" if self.tables.os == "windows" else "64"

    def _of_convention(self, convention: str) -> str | None:
        """None for one that saves nothing of its own here."""
        system = self._system
        is_64 = system != "32"
        avx, no_sse = "_avx" * self.has("avx"), "" if self.has("sse") else "_nosse"
        widest = "_avx512" if self.has("avx512f") else avx
        return {
            "anyregcc": f"csr_64_allregs{avx}",
            "preserve_mostcc": "csr_win64_rt_mostregs" if system == "win64" else "csr_64_rt_mostregs",
            "preserve_allcc": f"csr_64_rt_allregs{avx}",
            "preserve_nonecc": "csr_64_noneregs",
            "cxx_fast_tlscc": "csr_64_tls_darwin" if is_64 else None,
            "intel_ocl_bicc": f"csr_{system}_intel_ocl_bi{widest}"
            if system == "64" or (is_64 and avx)
            else None,
            "x86_regcallcc": f"csr_{'sysv64' if system == '64' else system}_regcall{no_sse}",
            "cfguard_checkcc": f"csr_win32_cfguard_check{no_sse}",
            "coldcc": "csr_64_mostregs" if is_64 else None,
            "win64cc": f"csr_win64{no_sse}",
            "swifttailcc": f"csr_{system}_swifttail" if is_64 else "csr_32",
            "x86_intrcc": f"csr_64_allregs{widest or no_sse}"
            if is_64
            else f"csr_32_allregs{widest or '_sse' * self.has('sse')}",
        }.get(convention)
