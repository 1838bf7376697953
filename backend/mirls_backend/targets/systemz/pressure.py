"""The sets in which SystemZ's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class SystemZPressure(Pressure):
    def named(self) -> Mapping[str, str]:
        vectors = {"VR128": "vr128bit"} if "vector" in self.tables.features else {}
        return {"GR64": "gr64bit", **vectors, "FP64": "fp64bit"}
