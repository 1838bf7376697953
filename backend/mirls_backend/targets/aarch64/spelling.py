"""AArch64's own names."""

from mirls_backend.facets.spelling import Spelling


class AArch64Spelling(Spelling):
    abis = "aapcs|aapcs-soft|darwinpcs|pauthtest|ilp32"
