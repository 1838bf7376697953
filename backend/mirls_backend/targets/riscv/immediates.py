"""When a RISC-V immediate is held to its limit. What only editors ask is imported when they do."""

from collections.abc import Iterable, Sequence

from mirls_backend.facets.immediates import Advice, Choice, Immediates
from mirls_backend.facets.limits import Limit
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import Opcode

_LEGAL_TYPE = Limit(
    lambda value: value & 7 != 4 and not value & 32,
    "a type with a defined LMUL and at most 64-bit elements",
)


class RiscvImmediates(Immediates):
    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        """The verifier makes no exception for the offset from a slot, and lets a reserved `vtype` pass."""
        is_type = self._layouts.field(instruction.opcode, index).role == "vector type"
        if is_type and limit.accepts(value := instruction.immediate(index) or 0):
            return limit if _LEGAL_TYPE.accepts(value) else _LEGAL_TYPE
        return limit if limit.is_verified else super().limit_in(instruction, index, limit)

    def advice(self, instruction: Instruction, index: int) -> Advice:
        from mirls_backend.targets.riscv.advice import advice

        return advice(self.target, instruction, index, self.limits(instruction.opcode)[index])

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        from mirls_backend.targets.riscv.meanings import meaning

        value, earlier = instruction.immediate(index), [*map(instruction.immediate, range(index))]
        is_allowed = value is not None and self._allows(instruction.opcode, index, value)
        return meaning(self.target, instruction.opcode, index, value or 0, earlier) if is_allowed else ""

    def choices(self, opcode: Opcode, index: int, earlier: Sequence[int | None]) -> Iterable[Choice]:
        from mirls_backend.targets.riscv.meanings import choices

        offered = choices(self.target, opcode, index, earlier)
        return [each for each in offered if self._allows(opcode, index, each.value)]

    def _allows(self, opcode: Opcode, index: int, value: int) -> bool:
        limit = self.limits(opcode).get(index)
        return limit is None or limit.accepts(value)
