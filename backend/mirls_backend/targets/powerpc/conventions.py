"""What each of PowerPC's calling conventions saves."""

from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    convention_of,
    llc_flag,
)
from mirls_backend.targets.powerpc.reserved import has_extended_vectors


class PowerPcConventions(Conventions):
    listed = r"(?:[rxfvs]|cr|vsl|vsrp)\d+"
    results = ("x3", "f1", "v2")
    exception = ("x3", "x4")

    def mask_name(self, function: Function) -> str | None:
        convention, is_64 = convention_of(function), self.tables.pointer_bits() == 64
        vectors = "_vsrp" if self.has("paired-vector-memops") else "_altivec" * self.has("altivec")
        if convention == "anyregcc":
            if self.tables.os == "aix":
                return None
            return f"csr_64_allregs{'_vsx' if self.has('vsx') and vectors != '_vsrp' else vectors}"
        toc = "_r2" * any(register.name == "x2" for register in self.tables.callee_saved)
        if convention == "coldcc":
            return (
                f"csr_svr64_coldcc{toc}{vectors}"
                if is_64
                else f"csr_svr32_coldcc{vectors or '_spe' * self.has('spe')}"
            )
        if self.tables.os == "aix":
            vectors *= has_extended_vectors(function)
            family = "aix" if vectors == "_vsrp" else "ppc"
            return f"csr_{family}64{toc}{vectors}" if is_64 else f"csr_aix32{vectors}"
        if self.has("spe") and not is_64 and llc_flag(function, "relocation-model") == "pic":
            return "csr_svr432_spe_no_s30_31"
        return USUAL
