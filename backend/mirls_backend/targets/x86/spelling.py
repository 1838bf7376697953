"""X86's own syntax."""

from mirls_backend.facets.spelling import Spelling


class X86Spelling(Spelling):
    dropped_reads = ("$st0",)
