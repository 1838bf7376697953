"""What the user has chosen."""

from typing import NamedTuple

from mirls_backend.tables import DEFAULT_VERSION, TableSet, shipped_tables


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

    def tables(self) -> TableSet:
        return shipped_tables(self.llvm_version)
