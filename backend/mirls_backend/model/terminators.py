"""The end of a block, where a bundle counts as one instruction with the properties of all its members."""

from collections.abc import Sequence

from mirls_backend.model import Block, BlockOperand, Instruction
from mirls_backend.model.function import Function


def members(instruction: Instruction) -> Sequence[Instruction]:
    """The instructions that it speaks for: its bundle if it is the head of one."""
    return [instruction] if instruction.is_inside_bundle else instruction.bundle


def is_terminator(instruction: Instruction) -> bool:
    return instruction.opcode.is_terminator or any(i.opcode.is_terminator for i in members(instruction))


def is_barrier(instruction: Instruction) -> bool:
    return instruction.opcode.is_barrier or (
        instruction.is_bundled and any(i.opcode.is_barrier for i in members(instruction))
    )


def head_of(instruction: Instruction) -> Instruction:
    while instruction.is_inside_bundle and instruction.index:
        instruction = instruction.block.instructions[instruction.index - 1]
    return instruction


def last_head(block: Block) -> Instruction | None:
    return head_of(block.instructions[-1]) if block.instructions else None


def terminators(block: Block) -> list[Instruction]:
    """The run of terminators that ends the block, in order. A bundle is given by its head."""
    found = []
    is_in_terminator = False
    for instruction in reversed(block.instructions):
        is_in_terminator |= instruction.opcode.is_terminator
        if instruction.is_inside_bundle:
            continue
        if is_in_terminator:
            found.append(instruction)
        elif not instruction.opcode.is_debug:
            break
        is_in_terminator = False
    return found[::-1]


def has_broken_end(function: Function, block: Block) -> bool:
    """Whether an instruction that is in error may be one of the terminators."""
    if not function.broken.instructions:
        return False
    is_head = False
    for instruction in reversed(block.instructions):
        if instruction in function.broken.instructions:
            return True
        ends_block = instruction.opcode.is_terminator or (is_head and is_terminator(instruction))
        if not (ends_block or instruction.is_inside_bundle):
            break
        is_head = instruction.is_inside_bundle
    return False


def named_blocks(function: Function, instruction: Instruction) -> list[tuple[int, Block]]:
    """The blocks among its operands, each with its index."""
    blocks = function.blocks_by_number
    return [
        (index, blocks[operand.number])
        for index, operand in enumerate(instruction.operands)
        if isinstance(operand, BlockOperand) and operand.number in blocks
    ]
