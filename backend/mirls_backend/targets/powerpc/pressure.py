"""The sets in which PowerPC's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class PowerPcPressure(Pressure):
    def named(self) -> Mapping[str, str]:
        general = "g8rc" if "64" in self.tables.arch else "gprc"
        both = {"VSR": "vsrc"} if "vsx" in self.tables.features else {}
        return {"GPR": general, **both, "FPR": "f8rc", "VR": "vrrc", "CR": "crrc"}
