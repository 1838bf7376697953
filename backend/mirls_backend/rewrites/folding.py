"""The steps that every fold of one instruction into a later one has in common."""

from collections.abc import Iterable, Sequence

from mirls_backend.model import Instruction, Operand, Operation, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import conditions
from mirls_backend.rewrites.operations import location_of
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import between, mentions


def drop_producer(
    rewrite: Rewrite,
    producer: Instruction,
    reader: Instruction,
    index: int,
    *group: Instruction,
    also: Sequence[int] = (),
) -> None:
    """Deletes an instruction whose result only operand `index` of `reader` needs, and any in `also`."""
    conditions.straight_line(rewrite.function, producer, reader)
    conditions.removable(producer)
    conditions.only_reader(rewrite.function, producer, reader, index, *also)
    conditions.no_debug_reader(rewrite.function, producer)
    conditions.dead_afterwards(rewrite.function, producer, reader, group)
    rewrite.replace(producer)


def bypass_producer(
    rewrite: Rewrite, producer: Instruction, reader: Instruction, index: int, source: Operand
) -> None:
    """Lets operand `index` of `reader` read the `source` of `producer`, which goes unless it is needed."""
    if isinstance(source, RegisterOperand) and not source.reads:
        raise Unsafe(f"the input on {line_of(producer)} is undefined")
    delay_inputs(rewrite, producer, reader, [source])
    try:
        drop_producer(rewrite, producer, reader, index)
    except Unsafe as reason_to_stay:
        try:
            conditions.input_survives(rewrite.function, producer, source)
        except Unsafe as obstacle:
            raise Unsafe(f"{reason_to_stay}, and {obstacle}") from None
        # Even where no flag changes, this marks the producer as one that the rewrite counts on.
        rewrite.set_opcode(producer, producer.opcode.name)
        if isinstance(source, RegisterOperand):
            _clear_kills(rewrite, producer, source)


def delay_inputs(rewrite: Rewrite, first: Instruction, last: Instruction, inputs: Iterable[Operand]) -> None:
    """Lets `last` read registers that `first` read, so they are not killed in between any more."""
    registers = [operand for operand in inputs if isinstance(operand, RegisterOperand)]
    conditions.straight_line(rewrite.function, first, last)
    conditions.inputs_unchanged(rewrite.function, first, last, registers)
    for instruction in between(first, last):
        for register in registers:
            _clear_kills(rewrite, instruction, register)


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


def _clear_kills(rewrite: Rewrite, instruction: Instruction, register: RegisterOperand) -> None:
    for index, operand in mentions(instruction, register):
        if operand.is_killed:
            rewrite.set_operand(instruction, index, operand.with_flags(remove=("killed",)))
