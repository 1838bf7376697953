"""How a block ends. llc checks `successors:` only where its own branch analysis succeeds, so these give
up exactly where it does. Opcodes are named by patterns, and a version or fork may lack any of them.
"""

import re
from typing import ClassVar, Literal

from mirls_backend.facets import Facet
from mirls_backend.facets.immediates import Immediates
from mirls_backend.model import Block, BlockOperand, Function, Instruction, Target
from mirls_backend.model.terminators import terminators
from mirls_backend.tables import Opcode
from mirls_grammar.named_tuple import NamedTuple

Kind = Literal["jump", "conditional"]
Join = Literal["read on", "stop", "give up"]


class Exit(NamedTuple):
    """With no branch at all, the block falls through."""

    taken: Instruction | None = None
    is_conditional: bool = False
    otherwise: Instruction | None = None
    """The jump that is reached when the condition fails."""

    @property
    def falls_through(self) -> bool:
        return self.taken is None or (self.is_conditional and self.otherwise is None)


_NO_BRANCH = Exit()


class Opposite(NamedTuple):
    """What makes a branch test the opposite condition: another opcode, or another condition operand."""

    opcode: str | None = None
    condition: int | None = None


class Branches(Facet):
    """Tables cannot tell what a target's analysis makes of a block, so by default it gives up."""

    module = "branches"

    jumps: ClassVar[str] = ""
    """A pattern for the unconditional branches that the analysis knows."""
    conditionals: ClassVar[str] = ""
    is_destination_first: ClassVar[bool] = False
    """Otherwise it is the last operand."""
    plain_jump: ClassVar[str | None] = None
    """The opcode whose only operand is its destination. Branches are rewritten only if there is one."""
    fillers: ClassVar[tuple[str, ...]] = ()
    """The opcodes that take as much room as an operand says."""
    unspillable: ClassVar[str] = ""
    """A pattern for the terminators whose result must stay in a register."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._kinds: dict[Opcode, Kind | None] = {}

    def analyze(self, function: Function, block: Block) -> Exit | None:
        """None where llc gives up. The block's terminators must be sound, and last."""
        return None

    def kind(self, function: Function, instruction: Instruction) -> Kind | None:
        """None for an instruction that the analysis does not know."""
        opcode = instruction.opcode
        if opcode not in self._kinds:
            self._kinds[opcode] = self.classify(opcode)
        return self._kinds[opcode]

    def classify(self, opcode: Opcode) -> Kind | None:
        if re.fullmatch(self.jumps, opcode.name):
            return "jump"
        return "conditional" if re.fullmatch(self.conditionals, opcode.name) else None

    def destination_index(self, opcode: Opcode) -> int:
        return 0 if self.is_destination_first else len(opcode.operands) - 1

    def destination(self, function: Function, branch: Instruction) -> Block | None:
        """None if something else stands in the block's place."""
        index = self.destination_index(branch.opcode)
        operand = branch.operands[index] if 0 <= index < len(branch.operands) else None
        if not isinstance(operand, BlockOperand):
            return None
        return function.blocks_by_number.get(operand.number)

    def is_predicated(self, instruction: Instruction) -> bool:
        return False

    def condition_index(self, opcode: Opcode) -> int | None:
        """The immediate that says when the branch is taken; None if the opcode itself says so."""
        return None

    def condition(self, branch: Instruction) -> int | None:
        index = self.condition_index(branch.opcode)
        return None if index is None else branch.immediate(index)

    def condition_text(self, function: Function, branch: Instruction) -> str:
        """A few words for when it is taken, such as "less or equal" or "bnez"; empty for a jump."""
        if branch.opcode.is_barrier or not branch.opcode.is_branch:
            return ""
        index = self.condition_index(branch.opcode)
        if index is None:
            return branch.opcode.mnemonic or branch.opcode.name
        return (
            Immediates.of(self.target).meaning(function, branch, index)
            or f"condition {branch.operands[index]}"
        )

    def reach(self, opcode: Opcode) -> int | None:
        """How many bytes a conditional branch spans either way, if that is fewer than the plain jump does."""
        return None

    def jump_like(self, opcode: Opcode) -> str | None:
        """The jump that reaches as far as this conditional branch."""
        return self.plain_jump

    def opposite(self, function: Function, branch: Instruction) -> Opposite | str:
        """A string is the reason why there is none."""
        return f"`{branch.opcode.name}` has no form with the opposite condition"


class PairedBranches(Branches):
    """For targets that understand a jump, a conditional branch, or a conditional branch and then a jump."""

    allows_second_jump: ClassVar[bool] = True
    """Whether a jump after a jump is passed over."""

    def analyze(self, function: Function, block: Block) -> Exit | None:
        ending = terminators(block)
        return self.read(function, ending) if ending else _NO_BRANCH

    def read(self, function: Function, ending: list[Instruction]) -> Exit | None:
        match [self.kind(function, branch) for branch in ending]:
            case []:
                return _NO_BRANCH
            case ["jump"]:
                return Exit(ending[0])
            case ["jump", "jump"] if self.allows_second_jump:
                return Exit(ending[0])
            case ["conditional"]:
                return Exit(ending[0], True)
            case ["conditional", "jump"]:
                return Exit(ending[0], True, ending[1])
        return None


class ChainedBranches(Branches):
    """For targets that read any number of branches from the last one up, if they form one condition."""

    def analyze(self, function: Function, block: Block) -> Exit | None:
        found = _NO_BRANCH
        later: list[Instruction] = []
        for branch in reversed(terminators(block)):
            kind = self.kind(function, branch)
            if kind is None:
                return None
            if kind == "jump":
                found = Exit(branch, found.is_conditional, found.otherwise)
                continue
            if not later:
                found = Exit(branch, True, found.taken)
            elif (outcome := self.join(function, branch, later, found)) != "read on":
                return found if outcome == "stop" else None
            later.append(branch)
        return found

    def join(self, function: Function, branch: Instruction, later: list[Instruction], found: Exit) -> Join:
        """What to make of a conditional branch above those in `later`, which holds the last one first."""
        is_repeat = self.condition(branch) == self.condition(later[0])
        return "read on" if is_repeat and self.shares_destination(function, branch, found) else "give up"

    def shares_destination(self, function: Function, branch: Instruction, found: Exit) -> bool:
        return found.taken is not None and self.destination(function, branch) is self.destination(
            function, found.taken
        )
