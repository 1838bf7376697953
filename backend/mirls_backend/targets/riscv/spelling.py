"""RISC-V's own names."""

from mirls_backend.facets.spelling import Spelling


class RiscVSpelling(Spelling):
    abis = "(ilp32|lp64)[efd]?"
