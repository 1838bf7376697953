"""What a target's processor keeps track of beside its registers, for the editor to show."""

from collections.abc import Mapping

from mirls_backend.facets import Facet
from mirls_backend.model import Function, Instruction


class States(Facet):
    module = "states"

    def notes(self, function: Function) -> Mapping[Instruction, str]:
        """A few plain words for the end of each line where the state matters or changes."""
        return {}
