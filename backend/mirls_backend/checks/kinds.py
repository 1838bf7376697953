"""The kinds of check, and the phases that they run in.

A check under `checks/`, or under a target's `checks/`, is found by its place alone. The less of a function
its kind may read, the more seldom it has to run again.
"""

from collections.abc import Callable, Collection, Iterable
from enum import IntEnum
from typing import Literal

from mirls_backend.model import Block, Function, Instruction, Operation, Target, VirtualRegister
from mirls_backend.model.findings import Report
from mirls_backend.tables import Opcode
from mirls_grammar.named_tuple import NamedTuple


class Phase(IntEnum):
    """From the plainest cause to the remotest effect. A check sees the damage that earlier phases have
    reported, and nothing of its own phase, so the order within a phase does not matter.
    """

    SHAPE = 0
    """The operands line up with the opcode's. Later checks of an instruction rely on that."""
    STRUCTURE = 1
    OPERANDS = 2
    TIES = 3
    TYPES = 4
    BLOCK_ENDS = 5
    JOINS = 6
    FLOW = 7
    CLASSES = 8
    """A register that has no value is most likely the wrong one, so its class is beside the point."""
    ADVICE = 9
    """Opportunities, which are no use where something is wrong."""


Applies = Callable[[Opcode, Target], object]
OperationRun = Callable[[Target, Instruction, Report], None]
InstructionRun = Callable[[Function, Instruction, Report], None]
FunctionRun = Callable[[Function, Report], None]
BlocksRun = Callable[[Function, Collection[Block], Report], None]
VirtualsRun = Callable[[Function, Collection[VirtualRegister], Report], None]


class OperationCheck:
    def __init__(self, run: OperationRun, applies: Applies, phase: Phase) -> None:
        self.run = run
        self.applies = applies
        self.phase = phase


class InstructionCheck:
    def __init__(
        self,
        run: InstructionRun,
        applies: Applies,
        suspects: Callable[[Operation], object] | None,
        reads_other_blocks: bool,
    ) -> None:
        self.run = run
        self.applies = applies
        self.suspects = suspects
        self.reads_other_blocks = reads_other_blocks


class Subjects(NamedTuple):
    """The parts of a function that may have findings. The others passed before the last edit."""

    instructions: Iterable[Instruction]
    blocks: Collection[Block]
    virtuals: Collection[VirtualRegister]


class Has(NamedTuple):
    """What a function has. Most are a few lines long, and give most checks nothing to do."""

    liveness: bool
    """`tracksRegLiveness: true`."""
    virtuals: bool
    ssa_form: bool
    phis: bool
    slots: bool
    several_blocks: bool
    ir: bool

    @staticmethod
    def answers(function: Function) -> tuple[bool, ...]:
        """As a plain tuple, which is quicker to make."""
        return (
            function.tracks_liveness,
            bool(function.virtuals),
            function.is_ssa,
            not function.has_no_phis,
            bool(function.frame.objects),
            len(function.blocks) > 1,
            function.ir is not None,
        )


Needs = Callable[[Has], object]


class FunctionCheck:
    def __init__(
        self,
        run: Callable[..., None],
        phase: Phase,
        needs: Needs,
        subjects: Literal["blocks", "virtuals"] | None = None,
    ) -> None:
        self.run = run
        self.phase = phase
        self.needs = needs
        self.subjects = subjects
        """Those that it is given, between the function and the report."""


def operation_check(
    applies: Applies, phase: Phase = Phase.OPERANDS
) -> Callable[[OperationRun], OperationCheck]:
    """Reads only the instruction's operation: once that passes, none with its `Template` is checked again,
    in any function. `applies` is asked once for each opcode.
    """
    return lambda run: OperationCheck(run, applies, phase)


def instruction_check(
    applies: Applies,
    suspects: Callable[[Operation], object] | None = None,
    *,
    reads_other_blocks: bool = False,
) -> Callable[[InstructionRun], InstructionCheck]:
    """Runs in `TYPES`, on instructions whose operands are sound. It may read their block, the header, and
    the virtual registers that they name. `suspects` may clear an operation by itself, once for its template.
    """
    return lambda run: InstructionCheck(run, applies, suspects, reads_other_blocks)


def blocks_check(phase: Phase) -> Callable[[BlocksRun], FunctionCheck]:
    """Whether a block passes may depend only on itself, the header and the labels. Its findings are in it."""
    return lambda run: FunctionCheck(run, phase, any_function, "blocks")


def virtuals_check(run: VirtualsRun) -> FunctionCheck:
    """Whether a register passes may depend only on the header and the instructions that name it."""
    return FunctionCheck(run, Phase.CLASSES, lambda has: has.virtuals, "virtuals")


def any_function(has: Has) -> bool:
    return True


def function_check(phase: Phase, needs: Needs = any_function) -> Callable[[FunctionRun], FunctionCheck]:
    """May read everything, and must itself pass over whatever is in `function.broken`. It runs only on
    functions that have what it `needs`, which is asked once for all that are alike.
    """
    return lambda run: FunctionCheck(run, phase, needs)


def any_opcode(opcode: Opcode, target: Target) -> bool:
    return True


class named(frozenset[str]):
    """Applies to these opcodes. Being a set, it lets the runner find such checks by name."""

    def __new__(cls, *names: str) -> "named":
        return super().__new__(cls, names)

    def __call__(self, opcode: Opcode, target: Target) -> bool:
        return opcode.name in self
