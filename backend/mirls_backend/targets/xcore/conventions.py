"""XCore saves the same registers in every function."""

from mirls_backend.facets.conventions import SingleConvention


class XCoreConventions(SingleConvention):
    results = ("r0",)
