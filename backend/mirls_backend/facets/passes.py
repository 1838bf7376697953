"""Where a target's own passes run."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets import Facet


class Passes(Facet):
    module = "passes"

    relaxation: ClassVar[str] = "branch-relaxation"
    """The pass that lengthens the branches that do not reach."""
    neighbours: ClassVar[Mapping[str, str]] = {}
    """For each of its other passes, a common one that sees a function at the same stage."""
