"""The sets in which Sparc's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class SparcPressure(Pressure):
    def named(self) -> Mapping[str, str]:
        singles = {"FPRegs": "fpregs"} if "v9" in self.tables.features else {}
        return {"IntRegs": "intregs", "DFPRegs": "dfpregs", **singles}
