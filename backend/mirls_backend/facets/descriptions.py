"""What a target can say about an opcode and its operands. Only editors ask, so no check pays for it."""

from collections.abc import Iterable
from enum import IntEnum

from mirls_backend.facets import Facet
from mirls_backend.facets.roles import Roles
from mirls_backend.tables import Opcode
from mirls_grammar.named_tuple import NamedTuple

_PURPOSES = {
    "base": "the base of the address",
    "displacement": "the constant that is added to the address",
    "index": "the register that is added to the address",
    "scale": "what the index is multiplied by",
    "segment": "the segment that the address is in",
    "condition": "the condition that is tested",
}


class OperandWords(NamedTuple):
    name: str = ""
    """A word or two of plain text, for signatures and inlay hints: "addend", "vdata"."""
    purpose: str = ""
    """A phrase of Markdown, for its hover: "`Ra`, which is added to the product"."""


class Usage(IntEnum):
    """Completion offers opcodes in this order."""

    COMMON = 0
    """Ordinary code is full of it."""
    COMPILED = 1
    """Compilers write it."""
    ASSEMBLED = 2
    """It is for the assembler and disassembler: an encoding, or another spelling."""


class Descriptions(Facet):
    """Each answer is empty where the target is not sure of it."""

    module = "descriptions"

    def summary(self, opcode: Opcode) -> str:
        """What it does, in a sentence of Markdown."""
        return ""

    def operands(self, opcode: Opcode) -> tuple[OperandWords, ...]:
        """One for each described operand."""
        roles = Roles.of(self.target).roles(opcode)
        return tuple(OperandWords(role, _PURPOSES.get(role, "")) for role in roles)

    def expansion(self, opcode: Opcode) -> str:
        """What a pseudo becomes, in Markdown: "`XOR32rr` of the register with itself"."""
        return ""

    def facts(self, opcode: Opcode) -> list[tuple[str, str]]:
        """What the tables do not say, as a label and Markdown: `("Displacement", "0 to 4095")`."""
        return []

    def form(self, opcode: Opcode) -> str:
        """A few plain words that tell it from others of its mnemonic: "32-bit, shifted register"."""
        return ""

    def mnemonics(self, opcode: Opcode) -> tuple[str, ...]:
        """What people call it in assembly, aliases included: `subs` and `cmp`.

        Completion asks this of thousands, so it must be quick.
        """
        return (opcode.mnemonic,) if opcode.mnemonic else ()

    def found_by_mnemonic(self) -> Iterable[str]:
        """The opcodes that completion asks for theirs. It decodes each, which a large target may spare it."""
        return self.tables.opcode_names

    def usage(self, opcode: Opcode) -> Usage:
        """As quick as `mnemonics`."""
        return Usage.COMPILED
