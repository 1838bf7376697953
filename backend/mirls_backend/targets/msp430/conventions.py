"""An MSP430 interrupt handler saves every register."""

from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    convention_of,
)
from mirls_backend.tables import Register


class Msp430Conventions(Conventions):
    results = ("r12",)

    def mask_name(self, function: Function) -> str | None:
        return "handler" if convention_of(function) == "msp430_intrcc" else USUAL

    def list_named(self, mask_name: str) -> tuple[Register, ...] | None:
        """The target has no masks."""
        return tuple(filter(None, (self.tables.register(f"r{number}") for number in range(4, 16))))
