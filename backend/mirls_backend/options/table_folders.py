"""Opens a folder of imported tables, descriptions or both."""

import os
from functools import lru_cache

from mirls_backend.tables import TablesError, TableSet
from mirls_backend.tables.storage import COMMON_FILE
from mirls_backend.tables.table_set import DESCRIPTION_SUFFIX, Stamp, stamp_of


def open_tables(folder: str | os.PathLike[str], stamp: Stamp = ()) -> TableSet:
    """The result is the same object for the same stamp."""
    folder = os.fspath(folder)
    stamp = stamp or stamp_of(folder)
    if not stamp:
        raise TablesError(
            f"there are no target tables in {folder}; `mirls target import` writes them, "
            f"and a description is named `NAME{DESCRIPTION_SUFFIX}`"
        )
    return _open(folder, stamp)


@lru_cache(maxsize=16)
def _open(folder: str, stamp: Stamp) -> TableSet:
    if descriptions := [name for name, *_ in stamp if name != COMMON_FILE]:
        from pathlib import Path

        from mirls_backend.described.folder import DescribedTables

        return DescribedTables(Path(folder), descriptions)
    return TableSet(folder)
