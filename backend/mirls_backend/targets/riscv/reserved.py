"""What RISC-V reserves for some functions only."""

from mirls_backend.facets.frames import (
    has_dynamic_slot,
    largest_call_frame,
)
from mirls_backend.facets.reserved import Reservations, ReservedByFrame
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    convention_of,
)

_EMBEDDED_ALIGNMENTS = {"ilp32e": 4, "lp64e": 8}


class RiscvReserved(ReservedByFrame):
    base_pointer = ("x9",)

    def reservations(self, function: Function) -> Reservations:
        yield from super().reservations(function)
        yield self.aliases("x23", "x27"), convention_of(function) == "graalcc"

    def has_base_pointer(self, function: Function) -> bool:
        # With vectors, the stack pointer moves around each call that passes arguments in memory.
        moves_for_calls = "zve32x" in self.tables.features and largest_call_frame(function) != 0
        moves = has_dynamic_slot(function) or (moves_for_calls and self.has_frame_pointer(function))
        return bool(moves) and self.is_realigned(function)

    def stack_alignment(self, function: Function) -> int:
        is_fitting = self.tables.abi.startswith("lp64") == ("64bit" in self.tables.features)
        return (is_fitting and _EMBEDDED_ALIGNMENTS.get(self.tables.abi)) or self.tables.stack_alignment
