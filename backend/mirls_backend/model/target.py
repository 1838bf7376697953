"""A target, as the functions that are compiled for it see it."""

from collections.abc import Hashable
from typing import Final, Protocol, TypeVar

from mirls_backend.model.memo import Memo
from mirls_backend.tables import Subtarget

Member = TypeVar("Member")


class Plugin(Hashable, Protocol):
    """What is known of a target beyond its tables. The engine assembles it from the target's folder."""

    def refined(self, facet: type[Member]) -> type[Member]:
        """The class that answers a facet's questions for this target."""

    def members(self, layer: str, kind: type[Member]) -> list[Member]:
        """Each `kind` in `checks` or `rewrites`: the common ones, and then the target's own."""


class Target:
    __slots__ = ("is_cpu_known", "memo", "plugin", "tables")

    def __init__(self, tables: Subtarget, plugin: Plugin, *, is_cpu_known: bool) -> None:
        self.tables: Final = tables
        self.plugin: Final = plugin
        self.is_cpu_known: Final = is_cpu_known
        """False for a target that was guessed: nothing may then be concluded from the CPU or features."""
        self.memo: Final[Memo] = {}

    def __repr__(self) -> str:
        return f"<Target {self.tables.name} {self.tables.cpu}>"
