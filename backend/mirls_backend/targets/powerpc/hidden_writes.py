"""`LMW`, which names only the first register that it loads."""

from mirls_backend.facets.hidden_writes import HiddenWrite, HiddenWrites
from mirls_backend.model import Instruction


class PowerPcHiddenWrites(HiddenWrites):
    opcodes = ("LMW",)

    def of_instruction(self, instruction: Instruction) -> list[HiddenWrite]:
        first = instruction.register(0)
        numbers = range(first.physical.encoding, 32) if first and first.physical else ()
        return self.named([f"r{number}" for number in numbers], "loads it with all the others up to `$r31`")
