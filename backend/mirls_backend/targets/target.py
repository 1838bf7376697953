"""A target: its tables, and the facets that hold what tables cannot tell."""

from functools import cache, lru_cache
from typing import Any, ClassVar, Self, cast

from mirls_backend.discovery import optional_module
from mirls_backend.tables import Subtarget


class Target:
    def __init__(self, tables: Subtarget, *, is_cpu_known: bool = True) -> None:
        self.tables = tables
        self.is_cpu_known = is_cpu_known
        """False for a target that was guessed: nothing may then be concluded from the CPU or features."""
        self.package = f"mirls_backend.targets.{tables.name.lower() or 'unknown'}"
        """Where its own knowledge is, if mirls has any."""
        self.facets: dict[type[Facet], Any] = {}

    def __repr__(self) -> str:
        return f"<Target {self.tables.name} {self.tables.cpu}>"


@lru_cache(maxsize=512)
def target_for(tables: Subtarget, *, is_cpu_known: bool = True) -> Target:
    return Target(tables, is_cpu_known=is_cpu_known)


class Facet:
    """One subject that targets differ on, such as branches.

    A direct subclass in `common/NAME.py` asks the questions and gives the default answers. A target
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
        facet: Self | None = target.facets.get(cls)
        if facet is None:
            implementation = _implementation(cast(Any, cls), target.package)
            if description := target.tables.description:
                implementation = description.refined(cls, implementation)
            facet = target.facets[cls] = cast(Self, implementation(target))
        return facet


@cache
def _implementation(facet: Any, package: str) -> Any:
    module = optional_module(f"{package}.{facet.module}") if facet.module else None
    for value in vars(module).values() if module else ():
        if isinstance(value, type) and issubclass(value, facet) and value.__module__.startswith(package):
            return value
    return facet
