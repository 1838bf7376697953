"""What PowerPC reserves for some functions only."""

from mirls_backend.model import Function
from mirls_backend.targets.common.reserved import ReservedByFrame, has_llc_flag, has_unusual_frame


class PowerPcReserved(ReservedByFrame):
    reserved_while_compiling = ("x2",)

    def reserved_on_request(self, function: Function) -> int:
        names: list[str] = []
        # 32-bit position-independent code takes one register for the GOT, and moves the base pointer down.
        if self.tables.pointer_bits() == 32:
            names += ("r29", "r30") if has_unusual_frame(function) else ("r30",)
        if has_llc_flag(function, "base-pointer"):
            names += "r29", "r30"
        return self.aliases(names)
