"""Lets a description answer before the target's own folder does."""

from typing import TypeVar

from mirls_backend.described.description import Description
from mirls_backend.described.facets import REFINEMENTS
from mirls_backend.facets.branches import Branches, PairedBranches
from mirls_backend.model.target import Plugin

Member = TypeVar("Member")


class DescribedPlugin:
    def __init__(self, description: Description, fallback: Plugin) -> None:
        self._description = description
        self._fallback = fallback
        self.members = fallback.members

    def refined(self, facet: type[Member]) -> type[Member]:
        own: type = self._fallback.refined(facet)
        if own is Branches and any(opcode.branch for opcode in self._description.opcodes.values()):
            own = PairedBranches
        return type(facet.__name__, (REFINEMENTS[facet], own), {}) if facet in REFINEMENTS else own
