"""Follows the value in a register, virtual or physical, through one block."""

from collections.abc import Sequence

from mirls_backend.analyses import live_registers
from mirls_backend.model import Function, Instruction, RegisterOperand

REACH = 48
"""How far apart two instructions may be and still count as a pair. It keeps a scan of a block linear."""


def overlap(first: RegisterOperand, second: RegisterOperand) -> bool:
    if first.physical and second.physical:
        return first.physical.units & second.physical.units != 0
    return first.virtual is not None and first.virtual == second.virtual


def is_constant(operand: RegisterOperand) -> bool:
    """Whether it is a register that ignores what is written to it."""
    return operand.physical is not None and operand.physical.is_constant


def mentions(instruction: Instruction, value: RegisterOperand) -> list[tuple[int, RegisterOperand]]:
    """The operands that overlap the value, each with its index."""
    if value.physical is None:
        found = []
        for site in instruction.operation.virtuals:
            if site[1].virtual == value.virtual:
                found.append(site)
        return found
    units = value.physical.units
    return [
        site
        for site in instruction.operation.physicals
        if site[1].physical and site[1].physical.units & units
    ]


def read_at(instruction: Instruction, value: RegisterOperand) -> list[int]:
    return [index for index, operand in mentions(instruction, value) if operand.reads]


def reads(function: Function, instruction: Instruction, value: RegisterOperand) -> bool:
    """With or without an operand for it."""
    if value.physical:
        return live_registers.reads(function, instruction, value.physical)
    return not instruction.is_debug and bool(read_at(instruction, value))


def writes(function: Function, instruction: Instruction, value: RegisterOperand) -> bool:
    if value.physical:
        return live_registers.writes(function, instruction, value.physical)
    return any(operand.is_def for _, operand in mentions(instruction, value))


def between(first: Instruction, last: Instruction) -> Sequence[Instruction]:
    return first.block.instructions[first.index + 1 : last.index]


def next_reader(function: Function, producer: Instruction, value: RegisterOperand) -> Instruction | None:
    """The first instruction to read what `producer` puts in the register, if it is within reach."""
    for instruction in producer.block.instructions[producer.index + 1 : producer.index + 1 + REACH]:
        found = mentions(instruction, value)
        if found and not instruction.is_debug:
            is_read = any(operand.reads for _, operand in found)
            return instruction if is_read and function.is_sound(instruction) else None
    return None


def last_writer(function: Function, reader: Instruction, value: RegisterOperand) -> Instruction | None:
    """The nearest earlier instruction that names any part of the register as a result."""
    for instruction in reversed(reader.block.instructions[max(reader.index - REACH, 0) : reader.index]):
        for _, operand in mentions(instruction, value):
            if operand.is_def:
                return instruction if function.is_sound(instruction) else None
    return None


def producer_of(function: Function, reader: Instruction, index: int) -> Instruction | None:
    """The instruction within reach whose only explicit result is just what operand `index` reads."""
    value = reader.register(index)
    if value is None or value.is_def or not value.reads or is_constant(value):
        return None
    producer = last_writer(function, reader, value)
    result = producer and result_of(producer)
    return producer if result and result.is_same(value) else None


def distant_producer_of(function: Function, reader: Instruction, index: int) -> Instruction | None:
    """Like `producer_of`, but anywhere in a function that is in SSA form."""
    value, virtual = reader.register(index), function.virtual_at(reader, index)
    if not (function.is_ssa and value and virtual and virtual.definitions) or value.is_def or not value.reads:
        return None
    producer = virtual.definitions[0][0]
    result = result_of(producer) if function.is_sound(producer) else None
    return producer if result and result.is_same(value) else None


def result_of(instruction: Instruction) -> RegisterOperand | None:
    """Its only explicit result."""
    result = instruction.register(0) if instruction.opcode.num_defs == 1 else None
    return result if result and result.is_def and (result.physical or result.virtual) else None
