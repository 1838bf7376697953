"""The register through which a far jump goes, and those that a pop loads."""

from mirls_backend.facets.hidden_writes import HiddenWrite, HiddenWrites
from mirls_backend.model import Instruction
from mirls_backend.targets.riscv.register_lists import FIRST_LIST, listed_by


class RiscvHiddenWrites(HiddenWrites):
    opcodes = ("PseudoTAIL", "PseudoCALLReg", "PseudoJump", "CM_POP", "QC_CM_POP")

    def of_instruction(self, instruction: Instruction) -> list[HiddenWrite]:
        name = instruction.opcode.name
        if name.endswith("CM_POP"):
            popped = listed_by(instruction.immediate(0) or FIRST_LIST)
            return self.named([*popped], "loads it with the rest of its list")
        if name == "PseudoTAIL":
            # A landing pad lets a jump through `t2` pass.
            is_guarded = not self.tables.features.isdisjoint(("zicfilp", "experimental-zicfilp"))
            scratch = ["x7" if is_guarded else "x6"] if self.target.is_cpu_known else []
        else:
            scratch = [instruction.operands[0].text[1:]]
        return self.named(scratch, "becomes an `auipc` into it and a jump", is_early=True)
