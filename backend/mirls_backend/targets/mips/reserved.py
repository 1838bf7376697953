"""What Mips reserves for some functions only."""

from mirls_backend.facets.frames import (
    overriding_alignment,
)
from mirls_backend.facets.reserved import Reservations, ReservedByFrame
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    attributes_of,
    llc_flag,
)


class MipsReserved(ReservedByFrame):
    def always_reserved(self, function: Function) -> int:
        return super().always_reserved(function) & ~self.aliases("gp")

    def reservations(self, function: Function) -> Reservations:
        yield from super().reservations(function)
        # With no RUN line, the code may or may not be position-independent.
        is_for_small_data = bool(function.llc_arguments) or None
        yield self.aliases("gp"), not self._calls_through_got(function) and is_for_small_data
        yield self.aliases("s7"), self.has_frame_pointer(function) and self.has_base_pointer(function)
        if "mips16" in self.tables.features:
            yield self.aliases("s2") & ~self.with_superregisters("s2_64"), "saveS2" in attributes_of(function)

    def _calls_through_got(self, function: Function) -> bool:
        """Otherwise `$gp` points at small data throughout."""
        features, abi = self.tables.features, self.tables.abi
        has_long_symbols = (
            abi == "n64" if abi else self.tables.pointer_bits() == 64
        ) and "sym32" not in features
        is_pic = llc_flag(function, "relocation-model") == "pic"
        return "noabicalls" not in features and (is_pic or not has_long_symbols)

    def is_realigned(self, function: Function) -> bool:
        return "mips16" not in self.tables.features and super().is_realigned(function)

    def stack_alignment(self, function: Function) -> int:
        return overriding_alignment(function) or self.tables.stack_alignment
