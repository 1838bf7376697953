"""Sparc always reserves its frame pointer, and on request the registers of the application."""

from mirls_backend.facets.reserved import Reservations, Reserved
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    is_switched_on,
)


class SparcReserved(Reserved):
    def reservations(self, function: Function) -> Reservations:
        is_requested = is_switched_on(function.llc_arguments, "sparc-reserve-app-registers")
        yield self.with_superregisters("g2", "g3", "g4"), is_requested
