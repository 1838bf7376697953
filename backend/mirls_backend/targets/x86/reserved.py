"""What X86 reserves for some functions only."""

from mirls_backend.model import Function
from mirls_backend.targets.common.reserved import ReservedByFrame, convention_of


class X86Reserved(ReservedByFrame):
    def reserved_on_request(self, function: Function) -> int:
        return self.aliases(["r14", "r15"]) if convention_of(function) == "graalcc" else 0
