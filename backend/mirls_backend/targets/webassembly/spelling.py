"""WebAssembly's own names."""

from mirls_backend.facets.spelling import Spelling


class WebAssemblySpelling(Spelling):
    abis = "mvp|experimental-mv"
