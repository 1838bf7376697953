"""Hexagon's constant extenders."""

from mirls_backend.model import Instruction
from mirls_backend.targets.common.immediates import Immediates, Limit, limit_of
from mirls_backend.targets.hexagon.layouts import WORD, extendable_operand, short_range

_ANY_WORD = limit_of(WORD)


class HexagonImmediates(Immediates):
    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        return super().limit_in(instruction, index, _ANY_WORD if _is_marked(instruction, index) else limit)

    def meaning(self, instruction: Instruction, index: int) -> str:
        opcode, value = instruction.opcode, instruction.immediate(index)
        short = short_range(opcode) if index == extendable_operand(opcode) else None
        if short is None or value is None:
            return ""
        held = f"the instruction itself holds {limit_of(short).words.removeprefix('from ')}"
        is_extended = _is_marked(instruction, index) or not short.min <= value < short.max + short.step
        return f"takes {'a' if is_extended else 'no'} constant extender: {held}"


def _is_marked(instruction: Instruction, index: int) -> bool:
    is_extendable = index == extendable_operand(instruction.opcode)
    return is_extendable and "hexagon-ext" in instruction.operands[index].target_flags
