"""One target, as the other LLVMs that a file may be for have it."""

from functools import lru_cache
from typing import NamedTuple

from mirls_backend.tables import SHIPPED_VERSIONS, Subtarget, TableSet, shipped_tables


class Lineage(NamedTuple):
    own: Subtarget
    others: tuple[Subtarget, ...]
    """The other shipped releases, oldest first."""
    older: tuple[Subtarget, ...]
    """The steps that lead up to `own`, oldest first."""
    origin: Subtarget | None
    """The first of those, if the user has said that files come from it."""
    table_sets: dict[Subtarget, TableSet]

    def name_of(self, release: Subtarget) -> str:
        is_shipped = _is_shipped(self.table_sets[release])
        return f"LLVM {release.llvm_version}" if is_shipped else "the old tables"


@lru_cache(maxsize=64)
def lineage_of(own: Subtarget, named: TableSet | None) -> Lineage:
    """`named` is what the user upgrades from."""
    table_sets: dict[Subtarget, TableSet] = {}

    def same_target(tables: TableSet) -> Subtarget | None:
        found = tables.subtarget(own.triple, None, own.cpu, "", own.abi)
        if not found or found.name != own.name:
            return None
        table_sets[found] = tables
        return found

    shipped = (shipped_tables(version) for version in SHIPPED_VERSIONS if version != own.llvm_version)
    others = tuple(filter(None, map(same_target, shipped)))
    older = tuple(each for each in others if each.llvm_version < own.llvm_version)
    origin = same_target(named) if named else None
    if not (named and origin):
        return Lineage(own, others, older, None, table_sets)
    # The releases between two imports lack all that the fork has added.
    between = (each for each in older if each.llvm_version > origin.llvm_version and _is_shipped(named))
    return Lineage(own, others, (origin, *between), origin, table_sets)


def _is_shipped(tables: TableSet) -> bool:
    return tables.llvm_version in SHIPPED_VERSIONS and tables is shipped_tables(tables.llvm_version)
