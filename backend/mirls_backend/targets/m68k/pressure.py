"""The sets in which M68k's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class M68kPressure(Pressure):
    def named(self) -> Mapping[str, str]:
        return {"XR": "xr32", "DR": "dr32", "AR": "ar32", "FP": "fpdr80"}
