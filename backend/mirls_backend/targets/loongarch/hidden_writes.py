"""The register through which a far tail call goes."""

from mirls_backend.facets.hidden_writes import HiddenWrite, HiddenWrites
from mirls_backend.model import Instruction


class LoongArchHiddenWrites(HiddenWrites):
    opcodes = ("PseudoTAIL_MEDIUM",)

    def of_instruction(self, instruction: Instruction) -> list[HiddenWrite]:
        return self.named(["r20"], "puts the callee's address in it before the jump", is_early=True)
