"""Lets a check that is about a few opcodes pass over the functions that have none of them."""

from mirls_backend.model import Function, analysis


@analysis
def opcode_names(function: Function) -> set[str]:
    return {instruction.opcode.name for block in function.blocks for instruction in block.instructions}
