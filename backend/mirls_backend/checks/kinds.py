"""The kinds of check. A module under `rules/`, or a target's `rules/`, is found by its place alone."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from mirls_backend.model import Function, Instruction, Operation
from mirls_backend.source.diagnostics import Report
from mirls_backend.tables import Opcode

if TYPE_CHECKING:
    from mirls_backend.model import Target

InstructionRun = Callable[[Instruction, Report], None]
Applies = Callable[[Opcode, "Target"], object]


class InstructionCheck(NamedTuple):
    run: InstructionRun
    applies: Applies
    needs_function: bool
    suspects: Callable[[Operation], object] | None = None


class FunctionCheck(NamedTuple):
    run: Callable[[Function, Report], None]


def operation_check(applies: Applies) -> Callable[[InstructionRun], InstructionCheck]:
    """For a check that reads only the instruction's own line and the target: once a line passes, no line of
    its `Template` is checked again, in any function. `applies` is asked once for each opcode.
    """
    return lambda run: InstructionCheck(run, applies, needs_function=False)


def instruction_check(
    applies: Applies, suspects: Callable[[Operation], object] | None = None
) -> Callable[[InstructionRun], InstructionCheck]:
    """For a check that also reads the function: a register's class or type, a slot, a property.
    `suspects` may clear a line by itself, once for its whole pattern.
    """
    return lambda run: InstructionCheck(run, applies, needs_function=True, suspects=suspects)


def function_check(run: Callable[[Function, Report], None]) -> FunctionCheck:
    """Runs last, and must itself pass over whatever is broken, so that one mistake gives one finding."""
    return FunctionCheck(run)


def any_opcode(opcode: Opcode, target: "Target") -> bool:
    return True


class named(frozenset[str]):
    """Applies to these opcodes. Being a set, it lets the runner find such checks by name."""

    def __new__(cls, *names: str) -> "named":
        return super().__new__(cls, names)

    def __call__(self, opcode: Opcode, target: "Target") -> bool:
        return opcode.name in self
