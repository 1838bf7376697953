"""ARM's branches. llc looks inside bundles here, and past predicated instructions."""

from collections.abc import Iterator

from mirls_backend.facets.branches import Branches, Exit, Kind
from mirls_backend.model import Block, Function, Instruction
from mirls_backend.model.terminators import is_terminator
from mirls_backend.tables import Opcode

_ALWAYS = 14
_PIPELINED_CPUS = ("cortex-m7", "cortex-m52", "cortex-m55", "cortex-m85")
"""Those with a scheduling model, without which the pipeliner's feature does nothing."""


class ArmBranches(Branches):
    jumps = "(t2?)?B"
    conditionals = "(t2?)?Bcc"
    unspillable = "t2LoopEndDec|t2DoLoopStartTP|t2WhileLoopStart(LR|TP)"

    def classify(self, opcode: Opcode) -> Kind | None:
        if opcode.name == "t2LoopEnd":
            is_pipelined = "use-mipipeliner" in self.tables.features and self.tables.cpu in _PIPELINED_CPUS
            return "conditional" if is_pipelined else None
        return super().classify(opcode)

    def analyze(self, function: Function, block: Block) -> Exit | None:
        found = Exit()
        for branch in self._terminators_upwards(block):
            kind = self.kind(function, branch)
            if kind == "jump":
                found = found._replace(taken=branch) if self.is_predicated(branch) else Exit(branch)
            elif kind == "conditional" and not found.is_conditional:
                found = Exit(branch, True, found.taken)
            else:
                return None
        return found

    def _terminators_upwards(self, block: Block) -> Iterator[Instruction]:
        is_searching = False
        for instruction in reversed(block.instructions):
            name = instruction.opcode.name
            if is_terminator(instruction):
                is_searching = name == "t2DoLoopStartTP" or "SpeculationBarrier" in name
                if not is_searching:
                    yield instruction
            elif is_searching or name.startswith("DBG_VALUE") or self.is_predicated(instruction):
                is_searching = True
            else:
                return

    def destination_index(self, opcode: Opcode) -> int:
        return int(opcode.name == "t2LoopEnd")

    def condition_index(self, opcode: Opcode) -> int | None:
        if not opcode.is_predicable:
            return None
        return next((index for index, operand in enumerate(opcode.operands) if operand.is_predicate), None)

    def is_predicated(self, instruction: Instruction) -> bool:
        if instruction.opcode.name == "BUNDLE":
            return any(self._has_condition(member) for member in instruction.bundle[1:])
        return self._has_condition(instruction)

    def _has_condition(self, instruction: Instruction) -> bool:
        return self.condition_index(instruction.opcode) is not None and self.condition(instruction) != _ALWAYS
