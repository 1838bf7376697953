"""LLVM's intrinsics. llc knows those of every target, whichever it compiles for."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from mirls_backend.tables.model import Intrinsic

if TYPE_CHECKING:
    from mirls_backend.tables.storage import TableFile

_OVERLOADED, _ACCESSES_MEMORY, _CONVERGENT = 1, 2, 4


class IntrinsicTable:
    def __init__(self, tables: TableFile) -> None:
        self._tables = tables

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self._tables.section("intrinsic_names").split())

    @cached_property
    def _flags(self) -> dict[str, str]:
        return dict(zip(self.names, self._tables.section("intrinsic_flags"), strict=True))

    def find(self, name: str) -> Intrinsic | None:
        stem = name
        while stem and stem not in self._flags:
            stem = stem.rpartition(".")[0]
        if not stem:
            return None
        flags = int(self._flags[stem])
        if stem != name and not flags & _OVERLOADED:
            return None
        return Intrinsic(stem, bool(flags & _ACCESSES_MEMORY), bool(flags & _CONVERGENT))
