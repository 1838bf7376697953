"""The steps that every fold of one instruction into a later one has in common."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from mirls_backend.model import Instruction, Operand, Operation, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import conditions
from mirls_backend.rewrites.operations import location_of, without_kill
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import REACH, between, is_constant, mentions, read_at


def drop_producer(
    rewrite: Rewrite,
    producer: Instruction,
    reader: Instruction,
    index: int,
    *group: Instruction,
    also: Sequence[int] = (),
    spare: Collection[RegisterOperand] = (),
) -> None:
    """Deletes an instruction whose result only operand `index` of `reader` needs, and any in `also`."""
    conditions.straight_line(rewrite.function, producer, reader)
    conditions.removable(producer, spare)
    conditions.only_reader(rewrite.function, producer, reader, index, *also)
    conditions.no_debug_reader(rewrite.function, producer)
    conditions.dead_afterwards(rewrite.function, producer, reader, group)
    rewrite.replace(producer)


def bypass_producer(
    rewrite: Rewrite,
    producer: Instruction,
    reader: Instruction,
    index: int,
    source: Operand,
    spare: Collection[RegisterOperand] = (),
) -> Operand:
    """The operand with which `reader` may read the `source` of `producer`, in place of its result at `index`.

    The producer goes unless it is still needed. `spare` are implicit operands that may go with it.
    """
    if isinstance(source, RegisterOperand) and not source.reads:
        raise Unsafe(f"the input on {line_of(producer)} is undefined")
    if producer.block is not reader.block or not 0 < reader.index - producer.index <= REACH:
        _bypass_from_afar(rewrite, producer, reader, index, source)
        return without_kill(source)
    delay_inputs(rewrite, producer, reader, [source])
    try:
        drop_producer(rewrite, producer, reader, index, spare=spare)
    except Unsafe as reason_to_stay:
        try:
            conditions.input_survives(rewrite.function, producer, source)
        except Unsafe as obstacle:
            raise Unsafe(f"{reason_to_stay}, and {obstacle}") from None
        _count_on(rewrite, producer)
        if isinstance(source, RegisterOperand):
            _clear_kills(rewrite, producer, source)
    return source


def _bypass_from_afar(
    rewrite: Rewrite, producer: Instruction, reader: Instruction, index: int, source: Operand
) -> None:
    """In SSA form, a virtual register holds the same wherever something that was computed from it does."""
    function, result = rewrite.function, producer.register(0)
    assert result is not None
    conditions.no_errors(function)
    conditions.not_bundled(producer)
    conditions.not_bundled(reader)
    if isinstance(source, RegisterOperand) and source.virtual:
        for user, place in function.virtuals[source.virtual].uses:
            if (operand := user.register(place)) and operand.is_killed:
                rewrite.set_operand(user, place, without_kill(operand))
    elif isinstance(source, RegisterOperand) and not is_constant(source):
        raise Unsafe(f"`{source.text}` may have changed since {line_of(producer)}")
    with suppress(Unsafe):
        conditions.removable(producer)
        conditions.dead_afterwards(function, producer, reader)
        if read_at(reader, result) == [index]:
            rewrite.replace(producer)
            return
    _count_on(rewrite, producer)


def _count_on(rewrite: Rewrite, instruction: Instruction) -> None:
    """Keeps other rewrites of the same round away from it, by an edit that changes nothing."""
    rewrite.set_opcode(instruction, instruction.opcode.name)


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
