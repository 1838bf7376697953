"""X86's branches. A floating-point test for equality takes two of them."""

from mirls_backend.facets.branches import ChainedBranches, Exit, Join, Kind, Opposite
from mirls_backend.model import Block, Function, Instruction
from mirls_backend.tables import Opcode

_EQUAL, _NOT_EQUAL, _PARITY, _NO_PARITY = 4, 5, 10, 11
_CONDITIONS = range(16)


class X86Branches(ChainedBranches):
    jumps = "JMP_1"
    conditionals = "JCC_[124]"
    is_destination_first = True
    plain_jump = "JMP_1"

    def kind(self, function: Function, instruction: Instruction) -> Kind | None:
        kind = super().kind(function, instruction)
        if kind != "conditional":
            return kind
        flags = next(
            (o for _, o in instruction.operation.physicals if o.text == "$eflags" and not o.is_def), None
        )
        is_invalid = self.condition(instruction) == 18
        return None if flags is None or flags.is_undef or is_invalid else kind

    def join(self, function: Function, branch: Instruction, later: list[Instruction], found: Exit) -> Join:
        if any(self.condition(other) != self.condition(later[0]) for other in later):
            return "give up"
        pair = (self.condition(branch), self.condition(later[0]))
        if pair in ((_NOT_EQUAL, _PARITY), (_PARITY, _NOT_EQUAL)):
            return "read on" if self.shares_destination(function, branch, found) else "give up"
        if pair in ((_NOT_EQUAL, _NO_PARITY), (_PARITY, _EQUAL)):
            return (
                "read on"
                if self.destination(function, branch) is self._failing_block(function, branch, found)
                else "give up"
            )
        return super().join(function, branch, later, found)

    def _failing_block(self, function: Function, branch: Instruction, found: Exit) -> Block | None:
        """Where the block goes when the last condition fails. With no jump, llc asks the successors."""
        if found.otherwise:
            return self.destination(function, found.otherwise)
        taken = found.taken and self.destination(function, found.taken)
        ordinary = [block for block in function.successors[branch.block] if not block.is_landing_pad]
        others = [block for block in ordinary if block is not taken] or ordinary
        return others[0] if len(others) == 1 else None

    def condition_index(self, opcode: Opcode) -> int | None:
        return 1 if self.classify(opcode) == "conditional" else None

    def opposite(self, function: Function, branch: Instruction) -> Opposite | str:
        condition = self.condition(branch)
        if condition is None:
            return super().opposite(function, branch)
        return (
            Opposite(condition=condition ^ 1) if condition in _CONDITIONS else f"{condition} is no condition"
        )
