"""Where an ARM immediate's limit depends on the rest of its line."""

from mirls_backend.facets.immediates import Advice, Immediates, written_as
from mirls_backend.facets.layouts import (
    between,
)
from mirls_backend.facets.limits import Limit, limit_of
from mirls_backend.model import Function, Immediate, Instruction
from mirls_backend.targets.arm.addresses import mode_of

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

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        """Beside an index register, the number says only whether that is added or subtracted."""
        usual, mode = super().meaning(function, instruction, index), mode_of(instruction.opcode)
        before, value = instruction.register(index - 1), instruction.immediate(index) or 0
        is_indexed = (
            before
            and before.text != "$noreg"
            and self._layouts.field(instruction.opcode, index - 1).role == "index"
        )
        if usual and is_indexed and mode and mode.index_may_be_absent and mode.to_bytes:
            return f"{'subtract' if mode.to_bytes(value | 1) < 0 else 'add'} the index"
        return usual

    def advice(self, instruction: Instruction, index: int) -> Advice:
        """For a plain float, and for an offset in bytes where MIR holds it scaled or with a sign bit."""
        field, value = self._layouts.field(instruction.opcode, index), instruction.immediate(index) or 0
        if field.role == "encoded float":
            from mirls_backend.facets.arm_floats import float_advice

            return float_advice(instruction, index)
        mode = mode_of(instruction.opcode) if field.role == "displacement" else None
        to_bytes = mode.to_bytes if mode else field.unit.__mul__
        limit = self.limits(instruction.opcode)[index]
        if to_bytes is None or not to_bytes(1):
            return Advice()
        size = abs(value) // to_bytes(1)
        for encoded in size, size + 256, size + 4096:
            if limit.accepts(encoded) and to_bytes(encoded) == value and encoded != value:
                return written_as(
                    instruction, index, f"an offset of {value} bytes is written as {encoded}", encoded
                )
        return Advice()
