"""ARM's own names."""

from mirls_backend.targets.common.spelling import Spelling


class ArmSpelling(Spelling):
    abis = "aapcs.*|apcs.*"
