"""What a rewrite must prove about the register that holds the condition code or flags, on any target.

They work like those in `conditions`.
"""

from mirls_backend.analyses.live_registers import is_conditional, masks_of, may_be_live_after, reads, writes
from mirls_backend.model import Function, Instruction
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.operations import use
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.values import last_writer, mentions
from mirls_backend.tables import Register


class ConditionCode:
    """A target makes one for its register, as in `ConditionCode("nzcv")`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def register(self, function: Function) -> Register:
        register = function.target.tables.register(self._name)
        assert register is not None
        return register

    def is_tested_by(self, function: Function, instruction: Instruction) -> bool:
        """Whether it may be."""
        return reads(function, instruction, self.register(function))

    def is_touched_by(self, function: Function, instruction: Instruction) -> bool:
        """Whether it may be tested or changed."""
        return self.is_tested_by(function, instruction) or writes(
            function, instruction, self.register(function)
        )

    def producer_for(self, function: Function, reader: Instruction) -> Instruction | None:
        """The nearest earlier instruction that names it as a result."""
        return last_writer(function, reader, use(self.register(function)))

    def readers(self, function: Function, producer: Instruction) -> list[Instruction]:
        """Every instruction that tests what `producer` sets. It is proved that there is no other."""
        instructions, readers = producer.block.instructions, []
        for index in range(producer.index + 1, len(instructions)):
            instruction = instructions[index]
            if not function.is_sound(instruction) or instruction.is_bundled:
                raise Unsafe(f"{line_of(instruction)} may test the condition code")
            if self.is_tested_by(function, instruction):
                readers.append(instruction)
            if instruction.opcode.name == "INLINEASM_BR" or instruction.opcode.is_branch:
                cc_not_live_out(function, self, producer)
            if self._is_overwritten_by(function, instruction):
                return readers
        cc_not_live_out(function, self, producer)
        return readers

    def _is_overwritten_by(self, function: Function, instruction: Instruction) -> bool:
        register = self.register(function)
        is_result = any(operand.is_def for _, operand in mentions(instruction, use(register)))
        is_clobbered = any(not preserved & register.bit for preserved in masks_of(instruction.operation))
        return (is_result or is_clobbered) and not is_conditional(instruction)


def cc_dead_after(function: Function, cc: ConditionCode, instruction: Instruction, opcode_name: str) -> None:
    """An opcode that sets it may stand in the place of `instruction`."""
    if may_be_live_after(function, instruction, cc.register(function)):
        raise Unsafe(
            f"`{opcode_name}` sets the condition code, which is still needed after {line_of(instruction)}"
        )


def cc_not_live_out(function: Function, cc: ConditionCode, producer: Instruction) -> None:
    if may_be_live_after(function, producer.block.instructions[-1], cc.register(function)):
        raise Unsafe(f"another block may test the condition code of {line_of(producer)}")


def single_cc_reader(
    function: Function, cc: ConditionCode, producer: Instruction, reader: Instruction
) -> None:
    for other in cc.readers(function, producer):
        if other is not reader:
            raise Unsafe(f"{line_of(other)} tests the condition code too")
