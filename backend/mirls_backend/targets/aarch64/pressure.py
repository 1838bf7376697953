"""The sets in which AArch64's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class AArch64Pressure(Pressure):
    def named(self) -> Mapping[str, str]:
        return {"GPR": "gpr64common", "FPR": "fpr128", "PPR": "ppr"}
