"""SPIR-V keeps its virtual registers to the end."""

from mirls_backend.facets.pressure import Pressure


class SpirvPressure(Pressure):
    is_allocated = False
