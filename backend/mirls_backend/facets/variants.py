"""What chooses a function's subtarget, besides the triple, the CPU and the features."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets import Facet
from mirls_backend.tables import Subtarget


class Variants(Facet):
    module = "variants"

    feature_attributes: ClassVar[Mapping[str, str]] = {}
    """IR attributes, each with the feature that it switches. They override `-mattr`, the last one first."""
    abi_flag: ClassVar[str | None] = None
    """The module flag that stands for `-target-abi`."""

    def under(self, llc_arguments: tuple[str, ...]) -> Subtarget:
        """The tables as llc's other flags leave them."""
        return self.tables
