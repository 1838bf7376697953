"""Lets a check that is about a few opcodes pass over the functions that have none of them."""

from mirls_backend.model import Block, Function, analysis


@analysis
def opcode_names(function: Function) -> set[str]:
    return set[str]().union(*map(opcode_names_in, function.blocks))


@analysis
def opcode_names_in(block: Block) -> set[str]:
    return {instruction.opcode.name for instruction in block.instructions}
