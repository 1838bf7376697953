"""PowerPC's own names."""

from typing import ClassVar

from mirls_backend.facets.spelling import Spelling


class PowerPcSpelling(Spelling):
    narrowed_registers: ClassVar = {"$lr": "$lr8"}
    abis = "elfv[12].*"
