"""One line of assembly, before it is spelt."""

from collections.abc import Sequence

from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import Immediate, Mnemonic, Operand, RegisterOperand
from mirls_backend.tables import Opcode


class Line:
    def __init__(self, opcode: Opcode, operands: Sequence[Operand], symbols: Symbols) -> None:
        self.opcode = opcode
        self.name = opcode.name
        self.operands = operands
        self.symbols = symbols
        self.tables = symbols.function.target.tables

    def another(self, name: str, *operands: Operand | int | str) -> "Line":
        """In the same function. A string is a physical register."""
        if (opcode := self.tables.opcode(name)) is None:
            raise Unprintable
        return Line(opcode, [*map(self._operand, operands)], self.symbols)

    def _operand(self, value: Operand | int | str) -> Operand:
        if isinstance(value, str):
            return RegisterOperand(self.tables.register(value))
        return Immediate(value) if isinstance(value, int) else value

    def is_number(self, index: int) -> bool:
        operand = self.operands[index]
        return isinstance(operand, Immediate) and not isinstance(operand, Mnemonic)

    def number(self, index: int, low: int = -(1 << 63), high: int = 1 << 63) -> int:
        operand = self.operands[index]
        if not (isinstance(operand, Immediate) and self.is_number(index) and low <= operand.value <= high):
            raise Unprintable
        return operand.value

    def physical(self, index: int) -> str:
        """The register's name in MIR; empty for any other operand."""
        operand = self.operands[index]
        return operand.physical.name if isinstance(operand, RegisterOperand) and operand.physical else ""

    def has_feature(self, name: str) -> bool:
        """As the printer's aliases see it."""
        return not self.tables.features.isdisjoint((name, "all"))
