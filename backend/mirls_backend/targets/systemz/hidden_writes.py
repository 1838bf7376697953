"""The instruction that `EXRL` runs, and the middle of a range that is loaded."""

from mirls_backend.facets.hidden_writes import HiddenWrite, HiddenWrites
from mirls_backend.model import Instruction

_SET_CC = ("XC", "NC", "OC", "CLC")


class SystemZHiddenWrites(HiddenWrites):
    opcodes = ("EXRL_Pseudo", "LM", "LMY", "LMG", "LMH", "LMD", "VLM", "VLMAlign")

    def of_instruction(self, instruction: Instruction) -> list[HiddenWrite]:
        if instruction.opcode.name != "EXRL_Pseudo":
            return super().of_instruction(instruction)
        opcodes = filter(None, map(self.tables.opcode, _SET_CC))
        executed = next((each for each in opcodes if each.number == instruction.immediate(0)), None)
        return self.named(["cc"], f"runs `{executed.name}`, which sets it") if executed else []
