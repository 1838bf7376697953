"""LoongArch's own names."""

from mirls_backend.facets.spelling import Spelling


class LoongArchSpelling(Spelling):
    abis = "(ilp32|lp64)[sfd]"
