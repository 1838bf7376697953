"""The sets in which Mips's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class MipsPressure(Pressure):
    def named(self) -> Mapping[str, str]:
        return {"GPR": "gpr32", "FPR": "fgr32", "accumulator": "acc64dsp"}
