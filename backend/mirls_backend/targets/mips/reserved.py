"""What Mips reserves for some functions only."""

from mirls_backend.model import Function
from mirls_backend.targets.common.reserved import ReservedByFrame, attributes_of


class MipsReserved(ReservedByFrame):
    def reserved_on_request(self, function: Function) -> int:
        # Whether `$gp` is reserved depends on flags for small data and position-independent code.
        names = ["gp_64"]
        if attributes_of(function).keys() & ("mips16", "saveS2") or "mips16" in self.tables.features:
            names += "ra_64", "t0", "t1", "s0", "s2"
        return self.aliases(names)
