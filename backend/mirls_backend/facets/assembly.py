"""An instruction as llc prints it."""

from mirls_backend.facets import Facet
from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import FrameIndex, Instruction, Operand, RegisterOperand
from mirls_backend.tables import Register


class Assembly(Facet):
    """A target overrides `spell`. Wrong assembly is worse than none."""

    module = "assembly"

    def spell(self, instruction: Instruction, symbols: Symbols) -> list[str]:
        """A line for each machine instruction, with llc's aliases, no comment and a space for each tab.

        A pseudo gives what it is sure to become. A virtual register or a slot stands under its MIR name.
        The instruction is not broken, but an immediate may have any value. Raises `Unprintable` if unsure.
        """
        raise Unprintable

    def register(self, register: Register) -> str:
        """Its name in assembly, such as `a0` or `v[2:3]`; empty if that is not known."""
        return ""

    def local_name(self, operand: Operand) -> str | None:
        """Of a register or a slot: empty for `$noreg`, and None for any other operand."""
        if not isinstance(operand, RegisterOperand):
            return operand.text if isinstance(operand, FrameIndex) else None
        if operand.virtual:
            return operand.virtual + (f".{operand.subregister.name}" if operand.subregister else "")
        return self.register(operand.physical) if operand.physical else ""

    def lines(self, instruction: Instruction, symbols: Symbols) -> list[str]:
        """Empty if they are not known."""
        if not symbols.function.is_sound(instruction):
            return []
        try:
            return self.spell(instruction, symbols)
        except Unprintable:
            return []
