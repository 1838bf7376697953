"""Lets one folder hold targets that were imported at different times."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from mirls_backend.tables.model import TablesError
from mirls_backend.tables.storage import TableFile, TableWriter


def add_targets(common: Path, earlier: Path, names: Collection[str]) -> None:
    """Makes the common file `common` list those targets of the common file `earlier` too."""
    new, old = TableFile(common), TableFile(earlier)
    summary, spellings = new.section("summary"), new.section("spellings")
    kept = {name: old.section("summary")["default_triples"][name] for name in names}
    summary["default_triples"] = dict(sorted((summary["default_triples"] | kept).items()))
    architectures = {
        spelling: row
        for spelling, row in old.section("spellings")["architectures"].items()
        if row[0] in names
    }
    for spelling, row in architectures.items():
        if spellings["architectures"].get(spelling, row)[0] != row[0]:
            raise TablesError(f"`{spelling}` already means {row[0]}; give another name with `--architecture`")
    spellings["architectures"] = architectures | spellings["architectures"]
    spellings["marches"] = old.section("spellings")["marches"] | spellings["marches"]
    writer = TableWriter()
    writer.add("summary", summary)
    writer.add("spellings", spellings)
    sources = {name: each for name, each in _sources(old).items() if name in names}
    # Each target that came from `.td` files may have brought intrinsics of its own.
    intrinsics = (_intrinsics(old) if sources else {}) | _intrinsics(new)
    writer.add("intrinsic_names", " ".join(intrinsics))
    writer.add("intrinsic_flags", "".join(intrinsics.values()))
    if sources := sources | _sources(new):
        writer.add("sources", dict(sorted(sources.items())))
    writer.write(common)


def _sources(common: TableFile) -> dict[str, Any]:
    return common.section("sources") if "sources" in common else {}


def _intrinsics(common: TableFile) -> dict[str, str]:
    return dict(
        zip(common.section("intrinsic_names").split(), common.section("intrinsic_flags"), strict=True)
    )
