"""How a target's MIR has changed, where comparing the shipped tables does not show it."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets import Facet
from mirls_backend.model import Function, Instruction
from mirls_backend.model.findings import Fix


class History(Facet):
    module = "history"

    renames: ClassVar[Mapping[str, str]] = {}
    """Opcodes, classes, masks and subregister indices that are gone, each with what took its place."""

    def doubt_about(self, old_name: str, function: Function) -> str:
        """Why renaming it is not enough in this function; empty if it is."""
        return ""

    def with_new_operands(self, instruction: Instruction) -> Fix | None:
        """The upgrade of an instruction with the wrong number of operands, if it is an old form."""
        return None
