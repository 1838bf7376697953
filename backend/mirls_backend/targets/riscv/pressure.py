"""The sets in which RISC-V's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class RiscvPressure(Pressure):
    def named(self) -> Mapping[str, str]:
        return {"GPR": "gpr", "FPR": "fpr64", "VR": "vr"}
