"""What a target can say about an opcode, for its hover."""

from mirls_backend.facets import Facet
from mirls_backend.tables import Opcode


class Descriptions(Facet):
    module = "descriptions"

    def summary(self, opcode: Opcode) -> str:
        """What it does, in a sentence of Markdown; empty if that is not known."""
        return ""

    def facts(self, opcode: Opcode) -> list[tuple[str, str]]:
        """What the tables do not say, as a label and Markdown: `("Displacement", "0 to 4095")`."""
        return []
