"""The sets in which ARM's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class ArmPressure(Pressure):
    def named(self) -> Mapping[str, str]:
        features = self.tables.features
        sets = {"GPR": "gpr", "DPR": "dpr"}
        if "thumb-mode" in features and "thumb2" not in features:
            sets["tGPR"] = "tgpr"
        # Only the lower sixteen doubles have singles in them.
        if "d32" in features:
            sets["SPR"] = "spr"
        return sets
