"""The steps that every fold of one instruction into a later one has in common."""

from collections.abc import Iterable

from mirls_backend.model import Instruction, Operand, Operation, RegisterOperand
from mirls_backend.rewrites import conditions
from mirls_backend.rewrites.operations import location_of
from mirls_backend.rewrites.rewrite import Rewrite
from mirls_backend.rewrites.values import between, mentions


def drop_producer(
    rewrite: Rewrite, producer: Instruction, reader: Instruction, index: int, *group: Instruction
) -> None:
    """Deletes an instruction whose result only operand `index` of `reader` needs."""
    conditions.straight_line(rewrite.function, producer, reader)
    conditions.removable(producer)
    conditions.only_reader(rewrite.function, producer, reader, index)
    conditions.no_debug_reader(rewrite.function, producer)
    conditions.dead_afterwards(rewrite.function, producer, reader, group)
    rewrite.replace(producer)


def delay_inputs(rewrite: Rewrite, first: Instruction, last: Instruction, inputs: Iterable[Operand]) -> None:
    """Lets `last` read registers that `first` read, so they are not killed in between any more."""
    registers = [operand for operand in inputs if isinstance(operand, RegisterOperand)]
    conditions.straight_line(rewrite.function, first, last)
    conditions.inputs_unchanged(rewrite.function, first, last, registers)
    for instruction in between(first, last):
        for register in registers:
            for index, operand in mentions(instruction, register):
                if operand.is_killed:
                    rewrite.set_operand(instruction, index, operand.with_flags(remove=("killed",)))


def put_folded(rewrite: Rewrite, operation: Operation, last: Instruction, *earlier: Instruction) -> None:
    """Puts `operation` in the place of `last`, with an earlier instruction's location if it has none."""
    conditions.available(rewrite.function, operation, last, *earlier)
    conditions.registers_fit(operation, rewrite)
    if not location_of(last) and (location := location_of(*earlier)):
        operation = Operation.of(
            operation.opcode,
            operation.operands,
            operation.memory_operands,
            operation.flags,
            [*operation.trailers, *location],
        )
    rewrite.replace(last, operation)
