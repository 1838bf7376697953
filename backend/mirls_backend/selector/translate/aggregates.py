"""Loads and stores, and what else can be done with a struct or an array. Each of its scalars is a value."""

from mirls_backend.selector.attributes import check_flags
from mirls_backend.selector.code import BOOLEAN, Value
from mirls_backend.selector.translate.operations import Operations
from mirls_grammar.llvm_ir.syntax import VOID, IrError, IrInstruction, IrType


def access(operations: Operations, instruction: IrInstruction) -> list[Value]:
    check_flags(instruction)
    if instruction.type == VOID:
        raise IrError(f"`{instruction.opcode}` does not take `void`")
    code, parts = operations.code, operations.layout.parts(instruction.type)
    stored = operations.values.parts(instruction.operands[0]) if instruction.opcode == "store" else None
    address, is_volatile = operations.pointer(instruction.operands[-1]), "volatile" in instruction.words
    alignment = instruction.alignment or operations.layout.measure(instruction.type)[1]
    if stored is None:
        return [code.load(type, address, offset, alignment, is_volatile) for type, offset in parts]
    for value, (_, offset) in zip(stored, parts, strict=True):
        code.store(value, address, offset, alignment, is_volatile)
    return []


def is_about_aggregates(operations: Operations, instruction: IrInstruction) -> bool:
    opcode, operands = instruction.opcode, instruction.operands
    if (opcode, len(operands)) in (("freeze", 1), ("select", 3)):
        return operations.layout.is_aggregate(operands[-1].type)
    return opcode in ("extractvalue", "insertvalue")


def rearrange(operations: Operations, instruction: IrInstruction) -> list[Value]:
    check_flags(instruction)
    code, opcode, operands = operations.code, instruction.opcode, instruction.operands
    parts = [operations.values.parts(operand) for operand in operands]
    if opcode == "freeze":
        return [code.apply("G_FREEZE", value) for value in parts[0]]
    if opcode == "select":
        if operations.layout.value_type(operands[0].type) != BOOLEAN:
            raise IrError("the condition of `select` must be `i1`")
        if operands[1].type != operands[2].type:
            raise IrError("the operands of `select` differ in type")
        return [code.choose(parts[0][0], *pair) for pair in zip(parts[1], parts[2], strict=True)]
    member, start = _member(operations, instruction)
    end = start + len(operations.layout.parts(member))
    if opcode == "extractvalue":
        return parts[0][start:end]
    if operands[1].type != member:
        raise IrError(f"this member is `{member}`, not `{operands[1].type}`")
    return [*parts[0][:start], *parts[1], *parts[0][end:]]


def _member(operations: Operations, instruction: IrInstruction) -> tuple[IrType, int]:
    """The type that the indices lead to, and how many scalars come before it."""
    layout, type, start = operations.layout, instruction.type, 0
    for index in instruction.indices:
        members = [member for member, _ in layout.members(type)] if layout.is_aggregate(type) else []
        if not 0 <= index < len(members):
            raise IrError(f"`{type}` has no member {index}")
        type, start = members[index], start + sum(len(layout.parts(each)) for each in members[:index])
    return type, start
