"""NVPTX keeps its virtual registers to the end."""

from mirls_backend.facets.pressure import Pressure


class NvptxPressure(Pressure):
    is_allocated = False
