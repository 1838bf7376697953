"""An AVR interrupt or signal handler saves every register."""

from mirls_backend.analyses.compilation import (
    attributes_of,
    convention_of,
)
from mirls_backend.model import Function
from mirls_backend.targets.common.conventions import USUAL, Conventions


class AvrConventions(Conventions):
    listed = r"r\d+"
    results = ("r24",)

    def mask_name(self, function: Function) -> str | None:
        is_handler = convention_of(function) in ("avr_intrcc", "avr_signalcc")
        if is_handler or attributes_of(function).keys() & ("interrupt", "signal"):
            return "csr_interrupts" + "tiny" * self.has("tinyencoding")
        return USUAL
