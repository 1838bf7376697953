"""What all facets have in common."""

from functools import lru_cache
from typing import ClassVar, Self

from mirls_backend.model import Target


class Facet:
    """One subject that targets differ on, such as branches.

    A direct subclass in `facets/NAME.py` asks the questions and gives the default answers. A target
    overrides them with a subclass in its own `NAME.py`, which is imported on first use. There is one
    instance for each target, so a facet is also the place to memoise what depends only on the target.
    """

    module: ClassVar[str | None] = None
    """`NAME`; None for a facet that no target overrides."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.tables = target.tables

    @classmethod
    def of(cls, target: Target) -> Self:
        return _instance(cls, target)  # type: ignore[arg-type, return-value]


@lru_cache(maxsize=8192)
def _instance(facet: type[Facet], target: Target) -> Facet:
    return target.plugin.refined(facet)(target)
