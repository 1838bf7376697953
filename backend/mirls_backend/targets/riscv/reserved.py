"""What RISC-V reserves for some functions only."""

from mirls_backend.model import Function
from mirls_backend.targets.common.reserved import ReservedByFrame, convention_of


class RiscvReserved(ReservedByFrame):
    def reserved_on_request(self, function: Function) -> int:
        return self.aliases(["x23", "x27"]) if convention_of(function) == "graalcc" else 0
