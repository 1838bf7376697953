"""The sets in which LoongArch's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class LoongArchPressure(Pressure):
    def named(self) -> Mapping[str, str]:
        return {"GPR": "gpr", "FPR": "fpr64"}
