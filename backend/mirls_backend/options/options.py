"""What the user has chosen."""

from typing import Literal

from mirls_backend.options.table_folders import open_tables
from mirls_backend.tables import DEFAULT_VERSION, SHIPPED_VERSIONS, TableSet, shipped_tables
from mirls_backend.tables.table_set import Stamp, stamp_of
from mirls_grammar.named_tuple import NamedTuple

NAMEABLE_VERSIONS = range(SHIPPED_VERSIONS[0], 100)
"""What a user may ask for. One above the newest tables is checked with those."""

LlvmOrigin = Literal["flags", "chosen", "settings", "imported"]


class TargetFlags(NamedTuple):
    """llc's `-mtriple`, `-march`, `-mcpu`, `-mattr` and `-target-abi`; empty when not given."""

    triple: str = ""
    march: str = ""
    cpu: str = ""
    features: str = ""
    abi: str = ""


class Checkout(NamedTuple):
    """The source tree of LLVM that a file is in."""

    version: int
    version_file: str
    is_snapshot: bool = False
    """It is from before that version's release, and so somewhere between two versions."""


class Origin(NamedTuple):
    """The LLVM that old files were written for: a shipped version, or imported tables."""

    version: int
    tables_folder: str = ""
    tables_stamp: Stamp = ()

    def tables(self) -> TableSet:
        """Raises `TablesError`."""
        if self.tables_folder:
            return open_tables(self.tables_folder, self.tables_stamp)
        return shipped_tables(self.version)


def origin_of(version: int | None, tables_folder: str | None) -> Origin | None:
    """Raises `TablesError`."""
    if not tables_folder:
        return Origin(shipped_tables(version).llvm_version) if version else None
    stamp = stamp_of(tables_folder)
    return Origin(open_tables(tables_folder, stamp).llvm_version, tables_folder, stamp)


class Options(NamedTuple):
    llvm_version: int = 0
    """0 leaves it to be found. It may be newer than any tables."""
    target: TargetFlags = TargetFlags()
    """Wins over what the file says."""
    default_target: TargetFlags = TargetFlags()
    """For a file that says nothing."""
    tables_folder: str = ""
    """The absolute path of imported tables, which then take the place of the shipped ones."""
    tables_stamp: Stamp = ()
    """The state of that folder when it was chosen, so that options differ once it has changed."""
    llvm_origin: LlvmOrigin = "flags"
    """Who named the version or the tables: a flag, a choice in the editor, settings, or an import."""
    checkout: Checkout | None = None
    upgrades_from: Origin | None = None

    def tables(self) -> TableSet:
        """The nearest to the LLVM that is known before any file is read. Raises `TablesError`."""
        if self.tables_folder:
            return open_tables(self.tables_folder, self.tables_stamp)
        found = max(self.checkout.version, SHIPPED_VERSIONS[0]) if self.checkout else DEFAULT_VERSION
        return shipped_tables(min(self.llvm_version or found, SHIPPED_VERSIONS[-1]))

    def may_have(self, target: TargetFlags) -> bool:
        """Whether a triple or `-march` is right for the LLVM, or else shows which one is meant."""
        is_open = not (self.llvm_version or self.checkout)
        candidates = (self.tables(), *[shipped_tables(SHIPPED_VERSIONS[-1])] * is_open)
        return any(tables.subtarget(target.triple or None, target.march or None) for tables in candidates)

    def with_llvm(
        self,
        version: int | None,
        tables_folder: str | None = None,
        origin: LlvmOrigin = "flags",
    ) -> "Options":
        """The user's choice of a version or of imported tables, if any. Raises `TablesError`."""
        stamp = stamp_of(tables_folder) if tables_folder else ()
        if tables_folder:
            version = open_tables(tables_folder, stamp).llvm_version
        if not version:
            return self
        return self._replace(
            llvm_version=version, tables_folder=tables_folder or "", tables_stamp=stamp, llvm_origin=origin
        )
