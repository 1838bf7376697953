"""Refuses the attributes that ask for code around stack objects, where they would take effect."""

from collections.abc import Collection

from mirls_backend.selector.attributes import GUARDING_THE_STACK, name_of
from mirls_grammar.llvm_ir.syntax import IrBlock, IrError, IrInstruction

_WATCHING_THE_STACK_POINTER = ('"probe-stack"', '"split-stack"', '"backchain"')
"""llc sees to these in the prologue, but not where the function itself moves the stack pointer."""


def check_stack_guards(attributes: Collection[str], blocks: list[IrBlock]) -> None:
    names = list(map(name_of, attributes))
    instructions = [instruction for block in blocks for instruction in block.instructions]
    if guard := next((name for name in names if name in GUARDING_THE_STACK), None):
        addressed = {name for instruction in instructions for name in _addresses_taken(instruction)}
        for each in instructions:
            if each.opcode == "alloca" and (
                each.operands or not _is_scalar(each) or each.result in addressed
            ):
                raise IrError(f"`{guard}` is not supported in a function with this `alloca`", each.line)
    if watcher := next((name for name in names if name in _WATCHING_THE_STACK_POINTER), None):
        in_entry = {id(instruction) for instruction in blocks[0].instructions}
        for each in instructions:
            is_fixed = id(each) in in_entry and all(count.kind == "integer" for count in each.operands)
            restores = each.opcode == "call" and each.operands[0].text.startswith("llvm.stackrestore")
            if restores or (each.opcode == "alloca" and not is_fixed):
                raise IrError(f"`{watcher}` is not supported where the stack's size changes", each.line)


def _is_scalar(alloca: IrInstruction) -> bool:
    return not alloca.type.members and not alloca.type.kind.startswith("%")


def _addresses_taken(instruction: IrInstruction) -> list[str]:
    """The values that it does more with than load from or store to."""
    operands = instruction.operands
    if instruction.opcode == "call" and operands[0].text.startswith("llvm.lifetime."):
        return []
    used = operands[:-1] if instruction.opcode in ("load", "store") else operands
    return [operand.text for operand in used if operand.kind == "local"]
