"""The layout of an inline-asm instruction: its text, a word of properties, then groups of operands."""

from mirls_backend.model import Instruction
from mirls_backend.model.inline_asm import KINDS, MEMORY_CONSTRAINTS, PROPERTIES, AsmFlag
from mirls_grammar.named_tuple import NamedTuple


class Group(NamedTuple):
    """A flag word, and the operands after it that it describes."""

    position: int
    """The index of the flag word among the instruction's operands."""
    word: int

    @property
    def kind(self) -> str:
        """As llc names it in its comments."""
        return KINDS[self.word & 7]

    @property
    def operands(self) -> range:
        first = self.position + 1
        return range(first, first + (self.word >> 3 & 0x1FFF))

    @property
    def tied_group(self) -> int | None:
        return self.word >> 16 & 0x7FFF if self.word >> 31 & 1 else None

    @property
    def class_number(self) -> int | None:
        number = self.word >> 16 & 0x3FFF
        is_register = self.kind in ("reguse", "regdef", "regdef-ec")
        return number - 1 if is_register and number and self.tied_group is None else None

    @property
    def memory_constraint(self) -> str | None:
        number = self.word >> 16
        is_named = self.kind in ("mem", "func") and 0 < number <= len(MEMORY_CONSTRAINTS)
        return MEMORY_CONSTRAINTS[number - 1] if is_named else None


def properties(instruction: Instruction) -> set[str]:
    word = instruction.immediate(1) or 0
    return {name for bit, name in enumerate(PROPERTIES) if word >> bit & 1}


def groups(instruction: Instruction, *, as_parsed: bool = False) -> list[Group]:
    """The last may claim more operands than there are. llc's parser gives each flag in words just one."""
    found: list[Group] = []
    position = 2
    while (word := instruction.immediate(position)) is not None:
        if as_parsed and isinstance(flag := instruction.operands[position], AsmFlag):
            word = flag.counting(1).value
        found.append(Group(position, word & 0xFFFFFFFF))
        position = found[-1].operands.stop
    return found
