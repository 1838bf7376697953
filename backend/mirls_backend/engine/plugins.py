"""Assembles a target from its tables, its folder under `targets/`, and what the user has described."""

from functools import cache, lru_cache
from typing import TypeVar

from mirls_backend.engine.discovery import members, optional_module
from mirls_backend.model import Target
from mirls_backend.tables import Subtarget

Member = TypeVar("Member")


class FolderPlugin:
    """A target that has no folder gets every default."""

    def __init__(self, package: str) -> None:
        self.package = package
        self._refinements: dict[type, type] = {}

    def refined(self, facet: type[Member]) -> type[Member]:
        if facet not in self._refinements:
            self._refinements[facet] = self._refinement_of(facet)
        return self._refinements[facet]

    def _refinement_of(self, facet: type) -> type:
        name = getattr(facet, "module", None)
        module = optional_module(f"{self.package}.{name}") if name else None
        for value in vars(module).values() if module else ():
            if (
                isinstance(value, type)
                and issubclass(value, facet)
                and value.__module__.startswith(self.package)
            ):
                return value
        return facet

    def members(self, layer: str, kind: type[Member]) -> list[Member]:
        return _common_members(layer, kind) + self.own_members(layer, kind)

    def own_members(self, layer: str, kind: type[Member]) -> list[Member]:
        common = {id(member) for member in _common_members(layer, kind)}
        return [member for member in members(f"{self.package}.{layer}", kind) if id(member) not in common]

    @property
    def has_folder(self) -> bool:
        return optional_module(self.package) is not None


def _common_members(layer: str, kind: type[Member]) -> list[Member]:
    return members(f"mirls_backend.{layer}", kind, without="harness")


@cache
def folder_plugin(target_name: str) -> FolderPlugin:
    return FolderPlugin(f"mirls_backend.targets.{target_name.lower() or 'unknown'}")


def target_for(tables: Subtarget, *, is_cpu_known: bool = True) -> Target:
    return _target(tables, is_cpu_known)


@lru_cache(maxsize=512)
def _target(tables: Subtarget, is_cpu_known: bool) -> Target:
    plugin = folder_plugin(tables.name)
    if tables.description is None:
        return Target(tables, plugin, is_cpu_known=is_cpu_known)
    from mirls_backend.described.description import Description
    from mirls_backend.described.plugin import DescribedPlugin

    assert isinstance(tables.description, Description)
    return Target(tables, DescribedPlugin(tables.description, plugin), is_cpu_known=is_cpu_known)
