"""How a target's MIR has changed, where comparing tables does not show it."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from mirls_backend.facets import Facet
from mirls_backend.model import Function, Instruction
from mirls_backend.model.findings import Fix
from mirls_backend.tables import Opcode, Subtarget


class History(Facet):
    module = "history"

    renames: ClassVar[Mapping[str, str]] = {}
    """Opcodes, classes, masks and subregister indices that are gone, each with what took its place."""

    respellings: ClassVar[Mapping[str, str]] = {}
    """The same for families: a regular expression, and a template for its match."""

    moved_opcodes: ClassVar[Mapping[str, str]] = {}
    """Opcodes that mean something else in an LLVM that has the one that took their place."""

    moved_parts: ClassVar[Mapping[tuple[str, int], str]] = {}
    """From before the oldest tables: by a subregister index and the whole register's size, its new name."""

    signs_of_moved_parts: ClassVar[tuple[str, ...]] = ()
    """Names that only an LLVM from before that move has."""

    def successor(self, name: str) -> str | None:
        matches = ((re.fullmatch(old, name), new) for old, new in self.respellings.items())
        return self.renames.get(name) or next((match.expand(new) for match, new in matches if match), None)

    def neutral_value(self, tables: Subtarget, opcode: Opcode, index: int) -> str | None:
        """With which the instruction does what it does in an LLVM that lacks this operand."""
        return tables.operand_default(opcode, index)

    def replacement(self, name: str, inputs: Sequence[str]) -> str | None:
        """For an opcode that is gone: another one and its inputs, which give the same results."""
        return None

    def heir_of(self, instruction: Instruction) -> str | None:
        """For a refused instruction that an older LLVM took: the opcode that now does what its own did."""
        return self.moved_opcodes.get(instruction.opcode.name)

    def upgrade_of(self, function: Function, instruction: Instruction) -> Fix | None:
        """For an instruction that has an error, if it is an old form."""
        return None
