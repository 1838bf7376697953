"""An AVR interrupt or signal handler saves every register."""

from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    attributes_of,
    convention_of,
)


class AvrConventions(Conventions):
    listed = r"r\d+"
    results = ("r24",)

    def mask_name(self, function: Function) -> str | None:
        is_handler = convention_of(function) in ("avr_intrcc", "avr_signalcc")
        if is_handler or attributes_of(function).keys() & ("interrupt", "signal"):
            return "csr_interrupts" + "tiny" * self.has("tinyencoding")
        return USUAL
