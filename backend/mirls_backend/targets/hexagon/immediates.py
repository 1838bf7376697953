"""What an extender does to a Hexagon immediate."""

from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.limits import Limit, limit_of
from mirls_backend.model import Function, Instruction
from mirls_backend.targets.hexagon.extenders import (
    WORD,
    extendable_operand,
    extended_number,
    is_marked,
    short_range,
)

_ANY_WORD = limit_of(WORD)


class HexagonImmediates(Immediates):
    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        return super().limit_in(instruction, index, _ANY_WORD if is_marked(instruction, index) else limit)

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        opcode = instruction.opcode
        short = short_range(opcode) if index == extendable_operand(opcode) else None
        if short is None:
            return ""
        article = "no" if extended_number(instruction) is None else "a"
        return f"takes {article} constant extender: the field itself holds {short.min} to {short.max}"
