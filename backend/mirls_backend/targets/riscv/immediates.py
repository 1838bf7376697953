"""When a RISC-V immediate is held to its limit."""

from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.limits import Limit
from mirls_backend.model import Instruction


class RiscvImmediates(Immediates):
    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        """The verifier makes no exception for the offset from a slot."""
        return limit if limit.is_verified else super().limit_in(instruction, index, limit)
