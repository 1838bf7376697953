"""WebAssembly's first proposal for exceptions has given its opcodes' names to the second."""

from typing import ClassVar

from mirls_backend.facets.history import History


class WebAssemblyHistory(History):
    moved_opcodes: ClassVar = {"CATCH": "CATCH_LEGACY", "CATCH_ALL": "CATCH_ALL_LEGACY"}
