"""Stands in for the C++ dumper."""

from collections.abc import Sequence

from mirls.table_builder.toolchain import Facts

from .backend import Backend
from .common_facts import common_facts
from .library import Library


class Reader:
    def __init__(self, library: Library) -> None:
        self._library = library

    def run(self, command: str, requests: Sequence[str]) -> Facts:
        """`subtargets` is about the target that `target` last read."""
        if command == "common":
            return common_facts(self._library, requests)
        if command == "target":
            self._backend = Backend(self._library, requests[0])
            return self._backend.target_facts()
        return self._backend.subtarget_facts(requests)
