"""What PowerPC reserves for some functions only."""

from mirls_backend.facets.reserved import Reservations, ReservedByFrame
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    attributes_of,
    is_switched_on,
    llc_flag,
)


class PowerPcReserved(ReservedByFrame):
    reserved_while_compiling = ("x2",)
    frame_pointer_flags = ("hasStackMap", "hasPatchPoint", "exposesReturnsTwice")
    realigns_with_frame_pointer = False

    def always_reserved(self, function: Function) -> int:
        reserved = super().always_reserved(function)
        if self.tables.os != "aix":
            return reserved
        if self.tables.pointer_bits() == 32:
            reserved &= ~self.with_superregisters("r13")
        if "altivec" not in self.tables.features:
            return reserved
        upper = self.aliases(*(f"v{number}" for number in range(20, 32)))
        return reserved & ~upper if has_extended_vectors(function) else reserved | upper

    def reservations(self, function: Function) -> Reservations:
        yield (
            self.frame_pointer,
            "naked" not in attributes_of(function) and self.needs_frame_pointer(function),
        )
        # 32-bit position-independent code takes one register for the GOT, and moves the base pointer down.
        is_pic = llc_flag(function, "relocation-model") == "pic"
        may_have_got = self.tables.pointer_bits() == 32 and self.tables.os != "aix"
        has_got = is_pic and may_have_got
        if may_have_got and function.surroundings.omissions.header:
            # A listing does not show the relocation model.
            yield self.with_superregisters("r29"), None
        yield self.with_superregisters("r30"), has_got
        yield self.with_superregisters("r29" if has_got else "r30"), self.has_base_pointer(function)

    def has_base_pointer(self, function: Function) -> bool:
        arguments = function.llc_arguments
        is_needed = is_switched_on(arguments, "ppc-always-use-base-pointer") or self.is_realigned(function)
        return is_needed and is_switched_on(arguments, "ppc-use-base-pointer", by_default=True)


def has_extended_vectors(function: Function) -> bool:
    """AIX keeps the upper vector registers from programs that do not ask for them."""
    return is_switched_on(function.llc_arguments, "vec-extabi")
