"""All the targets of one LLVM."""

from __future__ import annotations

import os
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from mirls_backend.tables.features import FeatureTable
from mirls_backend.tables.intrinsics import IntrinsicTable
from mirls_backend.tables.model import TablesError
from mirls_backend.tables.storage import COMMON_FILE, LLC_FILE, SUFFIX, TableFile
from mirls_backend.tables.subtarget import Subtarget
from mirls_backend.tables.target import TargetTables
from mirls_backend.tables.triples import Triple, TripleReader

if TYPE_CHECKING:
    from pathlib import Path

    from mirls_backend.tables.llc import LlcTables

DESCRIPTION_SUFFIX = ".target.toml"
_SHIPPED = os.path.join(os.path.dirname(__file__), "data")
SHIPPED_VERSIONS = tuple(
    sorted(int(name[5:]) for name in os.listdir(_SHIPPED) if name[:5] == "llvm-" and name[5:].isdecimal())
)
DEFAULT_VERSION = min(22, SHIPPED_VERSIONS[-1])

Stamp = tuple[tuple[str, int, int, int], ...]


class TableSet:
    def __init__(self, folder: str | Path) -> None:
        self._folder = folder
        common = self._common = TableFile(os.path.join(folder, COMMON_FILE))
        summary = common.section("summary")
        self.llvm_version: int = summary["llvm_version"]
        self.llvm_release: str = summary["llvm_release"]  # Such as "22.1.8".
        self.default_triples: dict[str, str] = summary["default_triples"]
        self.target_names: tuple[str, ...] = tuple(self.default_triples)
        self._triples = TripleReader(common.section("spellings"))
        self._intrinsics = IntrinsicTable(common)
        self._targets: dict[str, TargetTables] = {}
        self._feature_tables: dict[str, FeatureTable] = {}
        self._remembered_subtarget = lru_cache(maxsize=1024)(self._new_subtarget)

    def subtarget(
        self, triple: str | None, march: str | None = None, cpu: str = "", features: str = "", abi: str = ""
    ) -> Subtarget | None:
        """What llc makes of -mtriple, -march, -mcpu, -mattr and -target-abi; None for an unknown target."""
        return self._remembered_subtarget(triple, march, cpu, features, abi)

    def default_subtarget(self, target_name: str) -> Subtarget:
        subtarget = self.subtarget(self.default_triples[self._target(target_name).name])
        assert subtarget is not None
        return subtarget

    def subtarget_of(self, target: TargetTables) -> Subtarget:
        """For a target that no triple names."""
        triple = Triple("", target.name, "", "", "unknown", "unknown", "unknown", "")
        return Subtarget(
            self.llvm_version, target, self._intrinsics, FeatureTable(target.tables), triple, "", "", ""
        )

    @property
    def folder(self) -> Path:
        from pathlib import Path  # It takes longer to import than the tables take to open.

        return Path(self._folder)

    @cached_property
    def llc(self) -> LlcTables | None:
        """The passes and options. Imported tables may lack them; those from `.td` files borrow them."""
        from mirls_backend.tables.llc import LlcTables

        path = os.path.join(self._folder, LLC_FILE)
        file = TableFile(path) if os.path.exists(path) else None
        # An import that could not read the passes leaves those of the one before.
        if file and file.section("release") == self.llvm_release:
            return LlcTables(file)
        is_borrowed = self.sources and self.llvm_version in SHIPPED_VERSIONS
        return shipped_tables(self.llvm_version).llc if is_borrowed else None

    @property
    def sources(self) -> dict[str, Any]:
        """For each target that was imported from `.td` files, what it was made from."""
        return self._common.section("sources") if "sources" in self._common else {}

    @property
    def architecture_names(self) -> tuple[str, ...]:
        """What a triple may start with."""
        return self._triples.architecture_names

    @property
    def march_names(self) -> tuple[str, ...]:
        return self._triples.march_names

    @property
    def triple_parts(self) -> tuple[list[str], list[str], list[str]]:
        """The vendors, the systems and the environments."""
        return self._triples.later_parts

    def target_name(self, triple: str, march: str = "") -> str | None:
        """Unlike `subtarget`, it opens no tables."""
        found = self._triples.read(triple, march)
        return found.target if found else None

    def opcode_names(self, target_name: str) -> tuple[str, ...]:
        return self._target(target_name).opcode_names

    def register_names(self, target_name: str) -> tuple[str, ...]:
        return self._target(target_name).register_names[1:]

    def _target(self, name: str) -> TargetTables:
        if name not in self._targets:
            if name not in self.default_triples:
                raise TablesError(f"the tables of LLVM {self.llvm_version} have no target {name}")
            self._targets[name] = TargetTables(name, TableFile(os.path.join(self._folder, name + SUFFIX)))
        return self._targets[name]

    def _new_subtarget(
        self, text: str | None, march: str | None, cpu: str, features: str, abi: str
    ) -> Subtarget | None:
        triple = self._triples.read(text, march)
        if triple is None:
            return None
        target = self._target(triple.target)
        if target.name not in self._feature_tables:
            self._feature_tables[target.name] = FeatureTable(target.tables)
        feature_table = self._feature_tables[target.name]
        return Subtarget(
            self.llvm_version, target, self._intrinsics, feature_table, triple, cpu, features, abi
        )


def stamp_of(folder: str | Path) -> Stamp:
    """It changes when the folder's tables are imported again, or a description is saved."""
    try:
        names = sorted(name for name in os.listdir(folder) if name == COMMON_FILE or is_description(name))
        statuses = [(name, _status(os.path.join(folder, name))) for name in names]
    except (OSError, ValueError):
        return ()
    return tuple((name, status.st_ino, status.st_mtime_ns, status.st_size) for name, status in statuses)


def _status(path: str) -> os.stat_result:
    """A broken link still counts, so that reading it reports the cause."""
    return os.stat(path) if os.path.exists(path) else os.lstat(path)


def is_description(name: str) -> bool:
    # Editors keep locks and drafts in hidden files beside the one that is open.
    return name.endswith(DESCRIPTION_SUFFIX) and not name.startswith(".")


def shipped_tables(llvm_version: int = DEFAULT_VERSION) -> TableSet:
    if llvm_version not in SHIPPED_VERSIONS:
        shipped = ", ".join(map(str, SHIPPED_VERSIONS))
        raise TablesError(f"mirls has no tables for LLVM {llvm_version}; it ships those for {shipped}")
    return _open_shipped(llvm_version)


@cache
def _open_shipped(llvm_version: int) -> TableSet:
    return TableSet(os.path.join(_SHIPPED, f"llvm-{llvm_version}"))
