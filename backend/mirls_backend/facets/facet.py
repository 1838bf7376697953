"""What all facets have in common."""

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
        facet: Self | None = target.memo.get(cls)
        if facet is None:
            facet = target.memo[cls] = target.plugin.refined(cls)(target)
        return facet
