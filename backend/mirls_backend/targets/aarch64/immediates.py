"""AArch64's immediates. What only editors and reports need is imported when they ask."""

from collections.abc import Iterable, Sequence

from mirls_backend.facets.immediates import Advice, Choice, Immediates
from mirls_backend.facets.limits import Limit, among
from mirls_backend.model import FrameIndex, Function, Instruction
from mirls_backend.tables import Opcode

_ONLY_ZERO, _ONES_SHIFT = 13, 14
"""Types of operand, which the verifier checks since LLVM 22."""


class AArch64Immediates(Immediates):
    def limit(self, opcode: Opcode, index: int) -> Limit | None:
        limit, kind = super().limit(opcode, index), opcode.operands[index].type
        if kind in (_ONLY_ZERO, _ONES_SHIFT) and self.tables.llvm_version >= 22:
            return among(*((0,) if kind == _ONLY_ZERO else (264, 272)), is_verified=True)
        if limit and self._layouts.field(opcode, index).role == "encoded float":
            probed = self.tables.immediate_range(opcode, index)
            return limit._replace(is_verified=probed is not None and probed.is_verified)
        return limit

    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        """The verifier makes an exception only for a slot that is the base."""
        if limit.is_verified and not isinstance(instruction.operands[index - 1], FrameIndex):
            return limit
        return super().limit_in(instruction, index, limit)

    def advice(self, instruction: Instruction, index: int) -> Advice:
        from mirls_backend.targets.aarch64.advice import advice

        return advice(self.target, instruction, index)

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        from mirls_backend.targets.aarch64.meanings import meaning_on_line

        usual = super().meaning(function, instruction, index)
        return meaning_on_line(self.target, instruction, index, usual) or usual

    def choices(self, opcode: Opcode, index: int, earlier: Sequence[int | None]) -> Iterable[Choice]:
        from mirls_backend.targets.aarch64.meanings import worked_out_choices

        return worked_out_choices(self.target, opcode, index, earlier) or super().choices(
            opcode, index, earlier
        )
