"""What an immediate may be, and what it means."""

from mirls_backend.model import Instruction
from mirls_backend.tables import ImmediateRange, Opcode
from mirls_backend.targets import Facet


class Immediates(Facet):
    module = "immediates"

    def range(self, opcode: Opcode, index: int) -> ImmediateRange | None:
        return self.tables.immediate_range(opcode, index)

    def meaning(self, instruction: Instruction, index: int) -> str:
        """A few words of Markdown for the value in this place, such as "less or equal"; or empty."""
        return ""
