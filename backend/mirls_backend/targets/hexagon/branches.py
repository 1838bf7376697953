"""Hexagon's branches. llc looks inside packets here, and gives up on a block with an `EH_LABEL`."""

from mirls_backend.facets.branches import Exit, Kind, PairedBranches
from mirls_backend.model import Block, Function, Instruction
from mirls_backend.model.terminators import is_terminator
from mirls_backend.tables import Opcode

# In TSFlags.
_PREDICATED = 1 << 10
_NEW_VALUE = 1 << 14


class HexagonBranches(PairedBranches):
    jumps = "J2_jump"
    conditionals = "J2_jump[tf](new)?(pt)?|ENDLOOP[01]"

    def analyze(self, function: Function, block: Block) -> Exit | None:
        if any(instruction.opcode.name == "EH_LABEL" for instruction in block.instructions):
            return None
        last = next((i for i in reversed(block.instructions) if not i.is_debug), None)
        if last is None or not self._counts(last):
            return Exit()
        return self.read(
            function, [i for i in block.instructions if i.opcode.name != "BUNDLE" and self._counts(i)]
        )

    def _counts(self, instruction: Instruction) -> bool:
        opcode = instruction.opcode
        if opcode.is_predicable and self.is_predicated(instruction):
            return opcode.is_terminator and opcode.is_branch and not opcode.is_barrier
        return is_terminator(instruction)

    def classify(self, opcode: Opcode) -> Kind | None:
        if opcode.is_branch and opcode.ts_flags & _NEW_VALUE and len(opcode.operands) == 3:
            return "conditional"
        return super().classify(opcode)

    def kind(self, function: Function, instruction: Instruction) -> Kind | None:
        is_tail_call = (
            instruction.opcode.name.startswith("J2_") and self.destination(function, instruction) is None
        )
        return None if is_tail_call else super().kind(function, instruction)

    def is_predicated(self, instruction: Instruction) -> bool:
        return instruction.opcode.ts_flags & _PREDICATED != 0
