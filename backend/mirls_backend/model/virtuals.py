"""Virtual registers."""

from mirls_backend.model.block import Site
from mirls_backend.model.operands import NO_BANK, NoBank, RegisterOperand, UnknownClass
from mirls_backend.model.types import LowLevelType
from mirls_backend.tables import RegisterBank, RegisterClass

Annotation = RegisterClass | RegisterBank | NoBank
"""What follows the colon in `%0:gr64bit`."""


class VirtualRegister:
    """All that a function says of one. Its reader fills it in, a mention at a time, and nothing else does."""

    __slots__ = (
        "bank",
        "definitions",
        "is_generic",
        "name",
        "register_class",
        "type",
        "unknown_class",
        "uses",
    )

    def __init__(self, name: str) -> None:
        self.name = name
        self.register_class: RegisterClass | None = None
        self.is_generic = False
        """It has `_` or a bank in place of a class."""
        self.bank: RegisterBank | None = None
        self.unknown_class: UnknownClass | None = None
        """If that is all that is wrong with it: its definitions and uses can then still be trusted."""
        self.type: LowLevelType | None = None
        self.definitions: list[Site] = []
        self.uses: list[Site] = []
        """Debug and undef uses too."""

    def __repr__(self) -> str:
        return self.name

    @property
    def annotation(self) -> Annotation | None:
        return self.register_class or self.bank or (NO_BANK if self.is_generic else None)

    @property
    def definition_against_ssa(self) -> Site | None:
        """Its second definition, or one that writes only a subregister."""
        if len(self.definitions) != 1:
            return self.definitions[1] if self.definitions else None
        instruction, index = site = self.definitions[0]
        operand = instruction.operands[index]
        return site if type(operand) is RegisterOperand and operand.subregister else None
