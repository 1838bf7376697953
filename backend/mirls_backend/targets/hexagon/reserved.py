"""Hexagon always reserves its frame pointer, and also the base pointer that the header names."""

from mirls_backend.facets.reserved import Reservations, Reserved
from mirls_backend.model import Function


class HexagonReserved(Reserved):
    def reservations(self, function: Function) -> Reservations:
        if base := function.header.target_info.get("stackAlignBaseReg"):
            yield base.with_superregisters, True
