"""Hexagon always reserves its frame pointer, and also the base pointer that the header names."""

from mirls_backend.facets.reserved import Reservations, Reserved
from mirls_backend.model import Function
from mirls_backend.readers.header.function_info import own_value
from mirls_backend.readers.header.schema import OPTIONAL_REGISTER


class HexagonReserved(Reserved):
    def reservations(self, function: Function) -> Reservations:
        if base := own_value(function, OPTIONAL_REGISTER, "stackAlignBaseReg"):
            yield base.with_superregisters, True
