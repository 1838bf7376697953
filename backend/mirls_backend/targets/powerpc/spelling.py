"""PowerPC's own names."""

from mirls_backend.facets.spelling import Spelling


class PowerPcSpelling(Spelling):
    abis = "elfv[12].*"
