"""WebAssembly keeps its virtual registers to the end."""

from mirls_backend.facets.pressure import Pressure


class WebAssemblyPressure(Pressure):
    is_allocated = False
