"""Hands a routine to the builder, which checks every instruction of it."""

import struct
from collections.abc import Iterator

from mirls_backend.builder import BlockBuilder, BuildError, FunctionBuilder, Register
from mirls_backend.builder.draft import FunctionDraft
from mirls_backend.described.file import DescriptionError
from mirls_backend.selector.code import ASSEMBLY, REFINED, Node, Operand, Routine, Type, Use, Value
from mirls_backend.tables import Subtarget
from mirls_grammar.llvm_ir.syntax import IrError

_NO_EFFECTS, _ONE_REGISTER, _ONE_RESULT, _ONE_IMMEDIATE = 0, 9, 10, 13


def build(routine: Routine, draft: FunctionDraft) -> None:
    function = FunctionBuilder(draft)
    draft.header.switches["exposesReturnsTwice"] = routine.exposes_returns_twice
    if _may_gain_its_first_phi(routine, draft.target.tables):
        draft.header.switches["noPhis"] = False
    for size, alignment in routine.slots:
        function.stack_slot(size, alignment)
    for fixed in routine.fixed_slots:
        function.fixed_slot(*fixed)
    blocks = [function.block(() if index else routine.live_ins) for index in range(len(routine.blocks))]
    registers = {
        value: function.register(value.register_class.name if value.register_class else value.type.low_level)
        for block in routine.blocks
        for node in block.nodes
        for value in node.results
        if isinstance(value, Value)
    }
    for block, block_draft, builder in zip(routine.blocks, draft.blocks, blocks, strict=True):
        if block.successors is not None:
            # Without a list, even an empty one, llc would take the block to fall through.
            block_draft.successors = []
            for successor in block.successors:
                builder.add_successor(blocks[routine.blocks.index(successor)])
        block_draft.ir_label = block.ir_label
        for node in block.nodes:
            try:
                _emit(builder, node, registers)
            except BuildError as error:
                if node.origin:
                    raise DescriptionError(f"{node.origin}: {error}") from None
                raise IrError(f"this is not valid IR: {error}", node.line) from None


def _may_gain_its_first_phi(routine: Routine, tables: Subtarget) -> bool:
    """llc notes that a function has none, and does not always think again when it expands a pseudo.

    Before LLVM 20 there is no way to tell it.
    """
    names = {node.opcode for block in routine.blocks for node in block.nodes}
    is_expanded = any(opcode.uses_custom_inserter for opcode in map(tables.opcode, names) if opcode)
    return is_expanded and "PHI" not in names and tables.llvm_version >= 20


def _emit(builder: BlockBuilder, node: Node, registers: dict[Value, Register]) -> None:
    def spelt(operand: Operand) -> Register | int | str:
        if isinstance(operand, Use):
            return f"{operand.before}{registers[operand.value]}{operand.after}"
        return registers[operand] if isinstance(operand, Value) else operand

    operands = list(map(spelt, node.operands))
    if node.opcode in ("G_ICMP", "G_FCMP"):
        operands[0] = f"{'int' if node.opcode == 'G_ICMP' else 'float'}pred({operands[0]})"
    elif node.opcode in ("G_CONSTANT", "G_FCONSTANT"):
        operands[0] = _literal(node.result.type, node.result.constant or 0)
    elif node.opcode in ("G_ATOMIC_LOAD", "G_ATOMIC_STORE"):
        # The ordering is in the memory operand.
        operands.pop()
    results = [registers[each] if isinstance(each, Value) else each for each in node.results]
    if node.opcode == ASSEMBLY:
        builder.emit("INLINEASM", *_assembly_operands(results, operands), results=[])
        return
    # Low-level types do not tell a float from an integer.
    is_copy = node.opcode == "G_BITCAST" and node.result.type.low_level == node.inputs[0].type.low_level
    builder.emit(
        "COPY" if is_copy else REFINED.get(node.opcode, node.opcode),
        *operands,
        results=results,
        memory=[str(each) for each in node.memory],
    )


def _assembly_operands(
    results: list[Register | str], operands: list[Register | int | str]
) -> Iterator[Register | int | str]:
    """Each follows a flag that says what it is."""
    yield from (operands[0], _NO_EFFECTS)
    for result in results:
        yield from (_ONE_RESULT, f"def {result}")
    for operand in operands[1:]:
        yield from (_ONE_REGISTER if isinstance(operand, Register) else _ONE_IMMEDIATE, operand)


def _literal(type: Type, number: int) -> str:
    if type.kind != "f":
        return f"i{type.bits} {number}"
    bits = number % (1 << type.bits)
    if type.bits == 128:
        return f"fp128 0xL{bits % 2**64:016X}{bits >> 64:016X}"
    if type.bits == 64:
        return f"double 0x{bits:016X}"
    # MIR spells a float as the double of the same value. Converting a NaN could change its bits.
    if bits >> 23 & 0xFF == 0xFF:
        return f"float 0x{bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29:016X}"
    return f"float 0x{struct.pack('>d', *struct.unpack('>f', bits.to_bytes(4))).hex().upper()}"
