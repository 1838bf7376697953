"""The name and purpose of an operand, on any target."""

from functools import lru_cache

from mirls_backend.checks.operands.wording import signature
from mirls_backend.facets.descriptions import Descriptions, OperandWords
from mirls_backend.ide.glossary.operands import common_operand
from mirls_backend.model import Instruction, RegisterOperand, Target
from mirls_backend.tables import Opcode

_VAGUE = (OperandWords(), OperandWords("result"))
"""The name that the tables have for such an operand says more."""


@lru_cache(maxsize=4096)
def operand_words(target: Target, opcode: Opcode) -> tuple[OperandWords, ...]:
    """Of each operand that the opcode describes."""
    if opcode.is_target_independent:
        return tuple(common_operand(opcode, index) for index in range(len(opcode.operands)))
    names = {index: name for name, index in target.tables.named_operands(opcode).items()}
    return tuple(
        OperandWords(names[index]) if index in names and words in _VAGUE else words
        for index, words in enumerate(Descriptions.of(target).operands(opcode))
    )


def operand_names(target: Target, opcode: Opcode) -> list[str]:
    return [words.name for words in operand_words(target, opcode)]


def named_signature(target: Target, opcode: Opcode) -> str:
    return signature(target, opcode, operand_names(target, opcode))


def words_at(target: Target, instruction: Instruction, index: int) -> OperandWords:
    """Of an explicit operand. A variadic opcode has more than it describes."""
    opcode = instruction.opcode
    if opcode.is_target_independent and opcode.is_variadic and not instruction.is_inline_asm:
        return common_operand(opcode, index, result_count(instruction))
    if opcode.is_target_independent:
        return common_operand(opcode, index)
    described = operand_words(target, opcode)
    return described[index] if index < len(described) else OperandWords()


def result_count(instruction: Instruction) -> int:
    is_result = [
        isinstance(operand, RegisterOperand) and operand.is_def and not operand.is_implicit
        for operand in instruction.operands
    ]
    return [*is_result, False].index(False)
