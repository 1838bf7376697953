"""Lets one folder hold targets that were imported at different times."""

from collections.abc import Collection
from pathlib import Path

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
    spellings["architectures"] = architectures | spellings["architectures"]
    spellings["marches"] = old.section("spellings")["marches"] | spellings["marches"]
    writer = TableWriter()
    for section in "summary", "spellings", "intrinsic_names", "intrinsic_flags":
        writer.add(section, new.section(section))
    writer.write(common)
