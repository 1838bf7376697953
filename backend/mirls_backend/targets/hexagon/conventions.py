"""Hexagon saves the same registers in every function."""

from mirls_backend.facets.conventions import SingleConvention


class HexagonConventions(SingleConvention):
    results = ("r0",)
    exception = ("r0", "r1")
