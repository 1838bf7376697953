"""Where an ARM immediate's limit depends on the rest of its line."""

from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.layouts import (
    between,
)
from mirls_backend.facets.limits import Limit, limit_of
from mirls_backend.model import Immediate, Instruction

_MINUS_ZERO = -(1 << 31)


def first_immediate(instruction: Instruction) -> int | None:
    """What llc's verifier takes for the offset of a Thumb-2 access."""
    return next((i for i, operand in enumerate(instruction.operands) if isinstance(operand, Immediate)), None)


def low_word(value: int) -> int:
    """All that the verifier reads of an offset."""
    return (value + (1 << 31)) % (1 << 32) - (1 << 31)


class ArmImmediates(Immediates):
    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        value, role = instruction.immediate(index) or 0, self._layouts.field(instruction.opcode, index).role
        if role == "width less one" and (lowest := instruction.immediate(index - 1) or 0) in range(32):
            return limit_of(between(0, 31 - lowest))
        if limit.accepts(value):
            return limit
        if limit.is_verified:
            if first_immediate(instruction) == index and not limit.accepts(low_word(value)):
                return limit
            limit = limit._replace(is_verified=False)
        if role == "displacement" and value == _MINUS_ZERO and limit.accepts(-1):
            return None
        return super().limit_in(instruction, index, limit)
