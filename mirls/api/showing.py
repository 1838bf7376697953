"""Makes a script's objects from the model."""

from mirls.api.code import (
    Block,
    BlockOperand,
    FloatOperand,
    Function,
    ImmediateOperand,
    Instruction,
    Operand,
    RegisterOperand,
    SlotOperand,
    SymbolOperand,
)
from mirls_backend import model
from mirls_backend.engine import CheckedFile
from mirls_backend.engine.checked_file import PlacedFunction
from mirls_backend.model.place import at_opcode
from mirls_backend.readers.body.floats import value_of

_SYMBOL_KINDS = {
    model.GlobalAddress: "global",
    model.ExternalSymbol: "external",
    model.McSymbol: "label",
    model.ConstantIndex: "constant",
    model.JumpTableIndex: "jump-table",
    model.BlockAddress: "block-address",
    model.TargetIndex: "target-index",
}


def function_of(placed: PlacedFunction, checked: CheckedFile) -> Function:
    own, blocks = placed.function, []
    for each in own.blocks:
        block = Block(
            number=each.number,
            successors=tuple(successor.number for successor in own.successors[each]),
            predecessors=tuple(predecessor.number for predecessor in own.predecessors[each]),
            live_ins=tuple(f"${live_in.register.name}" for live_in in each.live_ins),
            instructions=tuple(
                _instruction(instruction, placed, checked) for instruction in each.instructions
            ),
        )
        vars(block)["model"] = each
        for instruction in block.instructions:
            vars(instruction)["block"] = block
        blocks.append(block)
    function = Function(name=own.name, target=own.target.tables.name, is_ssa=own.is_ssa, blocks=tuple(blocks))
    vars(function)["model"] = own
    for block in blocks:
        vars(block)["function"] = function
    return function


def _instruction(own: model.Instruction, placed: PlacedFunction, checked: CheckedFile) -> Instruction:
    (offset, source), function = placed, placed.function
    is_broken = own in function.broken.instructions
    instruction = Instruction(
        line=checked.position(offset + source.line_start(own))[0] + 1,
        opcode=own.opcode.name,
        written_opcode=own.opcode.name or source.span(at_opcode(own)).of(source.text),
        operands=tuple(_operand(function, each) for each in own.operands),
        memory_operands=tuple(map(str, own.memory_operands)),
        flags=tuple(own.operation.flags),
        _text=source.span(own).of(source.text) if is_broken else str(own.operation),
    )
    vars(instruction)["model"] = own
    for position, operand in enumerate(instruction.operands):
        operand.instruction, operand.position = instruction, position
    return instruction


def _operand(function: model.Function, operand: model.Operand) -> Operand:
    text = str(operand)
    match operand:
        case model.RegisterOperand():
            virtual = function.virtuals.get(operand.text)
            return RegisterOperand(text)._with(
                name=operand.text,
                is_virtual=operand.virtual is not None,
                is_def=operand.is_def,
                is_implicit=operand.is_implicit,
                flags=operand.flags,
                subregister=operand.subregister.name if operand.subregister else "",
                register_class=virtual.register_class.name if virtual and virtual.register_class else "",
                bank=virtual.bank.name if virtual and virtual.bank else "",
                type=str(virtual.type) if virtual and virtual.type else "",
            )
        case model.Mnemonic():
            return Operand(text)
        case model.Immediate():
            return ImmediateOperand(text)._with(value=operand.value, bits=None)
        case model.TypedImmediate():
            return ImmediateOperand(text)._with(value=operand.value, bits=operand.bits)
        case model.FloatImmediate():
            return FloatOperand(text)._with(value=value_of(operand), bits=operand.bits)
        case model.BlockOperand():
            return BlockOperand(text)._with(number=operand.number)
        case model.FrameIndex():
            return SlotOperand(text)._with(name=operand.slot)
        case model.Symbolic():
            kind, flags = _SYMBOL_KINDS[type(operand)], operand.target_flags
            return SymbolOperand(text)._with(
                kind=kind, name=operand.name, offset=operand.offset, target_flags=flags
            )
    return Operand(text)
