"""AArch64's immediates. What only editors and reports need is imported when they ask."""

from collections.abc import Iterable, Sequence

from mirls_backend.facets.immediates import Advice, Choice, Immediates
from mirls_backend.facets.limits import Limit
from mirls_backend.model import FrameIndex, Function, Instruction
from mirls_backend.tables import Opcode


class AArch64Immediates(Immediates):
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
