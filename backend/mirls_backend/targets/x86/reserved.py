"""What X86 reserves for some functions only."""

from mirls_backend.facets.frames import (
    has_dynamic_slot,
    has_flag,
    overriding_alignment,
)
from mirls_backend.facets.reserved import Reservations, ReservedByFrame
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    convention_of,
    is_switched_on,
)


class X86Reserved(ReservedByFrame):
    frame_pointer_flags = (
        *("isFrameAddressTaken", "hasOpaqueSPAdjustment", "hasStackMap", "hasPatchPoint"),
        *("callsUnwindInit", "callsEHReturn", "hasEHFunclets"),
    )
    spares_frame_register_since = 21

    def always_reserved(self, function: Function) -> int:
        reserved = super().always_reserved(function)
        if "egpr" in self.tables.features and self.tables.arch != "x86_64":
            return reserved | self.aliases(*(f"r{number}" for number in range(16, 32)))
        return reserved

    def reservations(self, function: Function) -> Reservations:
        yield from super().reservations(function)
        yield self.aliases("rbx" if self.tables.arch == "x86_64" else "rsi"), self.has_base_pointer(function)
        yield self.aliases("r14", "r15"), convention_of(function) == "graalcc"

    def has_base_pointer(self, function: Function) -> bool:
        return (
            (has_dynamic_slot(function) or has_flag(function, "hasOpaqueSPAdjustment"))
            and self.is_realigned(function)
            and is_switched_on(function.llc_arguments, "x86-use-base-pointer", by_default=True)
        )

    def stack_alignment(self, function: Function) -> int:
        # The processor enters a 32-bit interrupt handler with any alignment.
        if self.tables.arch != "x86_64" and convention_of(function) == "x86_intrcc":
            return 0
        return overriding_alignment(function) or self.tables.stack_alignment
