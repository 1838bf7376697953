"""Hexagon always reserves its frame pointer, and also the base pointer that the header names."""

from mirls_backend.header.schema import OPTIONAL_REGISTER
from mirls_backend.model import Function
from mirls_backend.targets.common.function_info import own_value
from mirls_backend.targets.common.reserved import Reservations, Reserved


class HexagonReserved(Reserved):
    def reservations(self, function: Function) -> Reservations:
        if base := own_value(function, OPTIONAL_REGISTER, "stackAlignBaseReg"):
            yield base.with_superregisters, True
