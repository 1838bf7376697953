"""Loops that move the stack pointer down a page at a time. Each is run once, and then given its outcome."""

from collections.abc import Iterable

from mirls_backend.analyses.frame.machine import Machine
from mirls_backend.analyses.frame.state import State
from mirls_backend.analyses.frame.values import UNKNOWN, Known, Value
from mirls_backend.model import Block, Instruction
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


class ProbeLoop(NamedTuple):
    test: Instruction
    register: Register
    is_counted: bool
    """Whether the register holds the number of turns. Otherwise it holds where the stack pointer stops."""


def probe_loops(machine: Machine, blocks: Iterable[Block]) -> dict[Block, ProbeLoop]:
    loops = (block for block in blocks if block in machine.function.successors[block])
    return {block: loop for block in loops if (loop := _probe_loop(machine, block))}


def _probe_loop(machine: Machine, block: Block) -> ProbeLoop | None:
    code = machine.followed.code
    if any(each.opcode.is_call for each in block.instructions):
        return None
    if all(machine.plan_of(each).stack_movement == 0 for each in block.instructions):
        return None
    for each in block.instructions:
        if counter := code.loop_counter(each):
            return ProbeLoop(each, counter, True)
        explicit = (operand for _, operand in each.operation.physicals if not operand.is_implicit)
        read = {code.whole(operand.physical) for operand in explicit if operand.physical and operand.reads}
        is_test = (each.opcode.is_compare or each.opcode.is_branch) and not each.opcode.may_load
        if is_test and len(read) == 2 and code.stack_pointer in read:
            return ProbeLoop(each, (read - {code.stack_pointer}).pop(), False)
    return None


def finish_probing(machine: Machine, loop: ProbeLoop, start: State, end: State) -> None:
    """Turns `end`, the state after the first turn, into that after the last."""
    outcome: Value = start.value_of(loop.register)
    if loop.is_counted:
        turn = end.stack_pointer.distance_from(start.stack_pointer)
        is_number = type(outcome) is Known and not outcome.anchor
        outcome = start.stack_pointer.plus(turn.offset * outcome.offset) if turn and is_number else UNKNOWN  # type: ignore[union-attr]
    back_chain = end.cells.get(end.stack_pointer)
    machine.set_stack_pointer(loop.test, end, outcome)
    if back_chain:
        end.cells = {**end.cells, end.stack_pointer: back_chain}
