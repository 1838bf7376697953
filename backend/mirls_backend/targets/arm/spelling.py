"""ARM's own names."""

from mirls_backend.facets.spelling import Spelling


class ArmSpelling(Spelling):
    abis = "aapcs.*|apcs.*"
