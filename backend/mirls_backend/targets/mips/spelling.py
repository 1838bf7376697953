"""Mips's own names."""

from mirls_backend.targets.common.spelling import Spelling


class MipsSpelling(Spelling):
    abis = "(o32|n32|n64).*"
