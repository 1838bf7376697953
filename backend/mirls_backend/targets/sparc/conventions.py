"""Sparc saves the same registers in every function."""

from mirls_backend.facets.conventions import SingleConvention


class SparcConventions(SingleConvention):
    results = ("i0", "f0")
    exception = ("i0", "i1")
