"""AArch64's instructions as llc prints them: the tables' syntax filled in, and then its alias."""

from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import Instruction
from mirls_backend.tables import Register
from mirls_backend.targets.aarch64.assembly import aliases, apple, constants, pseudos, registers, system
from mirls_backend.targets.aarch64.assembly.line import Line
from mirls_backend.targets.aarch64.assembly.syntax import filled


class AArch64Assembly(Assembly):
    def spell(self, instruction: Instruction, symbols: Symbols) -> list[str]:
        line = Line(instruction.opcode, instruction.operands[: instruction.operation.explicit_count], symbols)
        return [_text(real) for real in pseudos.expanded(line)]

    def register(self, register: Register) -> str:
        return registers.plain_name(register)


def _text(line: Line) -> str:
    special = constants.text(line) or system.text(line)
    text = special or aliases.preferred(line, filled(line))
    # Most aliases need the features that the instruction needs.
    if line.tables.missing_features(line.opcode) and (special or text != filled(line)):
        raise Unprintable
    return apple.respelt(line, text) if apple.is_chosen(line.symbols.function) else text
