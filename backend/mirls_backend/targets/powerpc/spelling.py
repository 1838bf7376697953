"""PowerPC's own names."""

from mirls_backend.targets.common.spelling import Spelling


class PowerPcSpelling(Spelling):
    abis = "elfv[12].*"
