"""What the user has chosen."""

from pathlib import Path
from typing import NamedTuple

from mirls_backend.tables import DEFAULT_VERSION, TableSet, open_tables, shipped_tables
from mirls_backend.tables.table_set import Stamp, stamp_of


class TargetFlags(NamedTuple):
    """llc's `-mtriple`, `-march`, `-mcpu`, `-mattr` and `-target-abi`; empty when not given."""

    triple: str = ""
    march: str = ""
    cpu: str = ""
    features: str = ""
    abi: str = ""


class Options(NamedTuple):
    llvm_version: int = DEFAULT_VERSION
    target: TargetFlags = TargetFlags()
    """Wins over what the file says."""
    default_target: TargetFlags = TargetFlags()
    """For a file that says nothing."""
    tables_folder: str = ""
    """The absolute path of imported tables, which then take the place of the shipped ones."""
    is_llvm_chosen: bool = False
    """Whether the user named the LLVM. Only then is it safe to upgrade a file that an older one wrote."""
    tables_stamp: Stamp = ()
    """The state of that folder when it was chosen, so that options differ once it has changed."""

    def tables(self) -> TableSet:
        if self.tables_folder:
            return open_tables(Path(self.tables_folder), self.tables_stamp)
        return shipped_tables(self.llvm_version)

    def with_llvm(self, version: int | None, tables_folder: str | None = None) -> "Options":
        """The user's choice of a shipped version or of imported tables, if any. Raises `TablesError`."""
        stamp = stamp_of(Path(tables_folder)) if tables_folder else ()
        if tables_folder:
            version = open_tables(Path(tables_folder), stamp).llvm_version
        if not version:
            return self
        return self._replace(
            llvm_version=version, tables_folder=tables_folder or "", tables_stamp=stamp, is_llvm_chosen=True
        )
