"""What Mips's immediates may be where the rest of the line matters."""

from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.layouts import bit_pattern
from mirls_backend.facets.limits import Limit, limit_of
from mirls_backend.model import Instruction

_ANY_HALFWORD = limit_of(bit_pattern(16))


class MipsImmediates(Immediates):
    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        # GlobalISel loads a negative constant by adding its low 16 bits, unsigned, to zero.
        if instruction.opcode.name == "ADDiu" and instruction.operands[1].text == "$zero":
            return _ANY_HALFWORD
        return super().limit_in(instruction, index, limit)
