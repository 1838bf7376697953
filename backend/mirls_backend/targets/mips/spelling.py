"""Mips's own names."""

from mirls_backend.facets.spelling import Spelling


class MipsSpelling(Spelling):
    abis = "(o32|n32|n64).*"
