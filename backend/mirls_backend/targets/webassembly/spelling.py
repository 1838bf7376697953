"""WebAssembly's own names."""

from mirls_backend.targets.common.spelling import Spelling


class WebAssemblySpelling(Spelling):
    abis = "mvp|experimental-mv"
