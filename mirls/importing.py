"""Adds targets to a folder of tables, and keeps all else that is there."""

from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from mirls.errors import UserError, describe
from mirls.table_builder import build_tables
from mirls.table_builder.merging import add_targets
from mirls.writing import Change, contents_of, write_all
from mirls_backend.tables import TablesError, TableSet
from mirls_backend.tables.storage import COMMON_FILE, MAGIC, SUFFIX


def import_tables(
    llvm_config: str, folder: Path, targets: Collection[str], progress: Callable[[str], None]
) -> TableSet:
    """From an installed LLVM. Gives the tables that were imported."""
    return add_to_folder(folder, lambda fresh: build_tables(llvm_config, fresh, progress, targets=targets))


def add_to_folder(folder: Path, build: Callable[[Path], None]) -> TableSet:
    """`build` makes a folder of tables at the path that it is given."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder}: this is not a folder, so it is not overwritten")
    old = {path.name: contents_of(str(path)) for path in folder.glob(f"*{SUFFIX}")}
    for name, data in old.items():
        if data and not data.startswith(MAGIC):
            raise UserError(f"{folder / name}: these are not target tables, so they are not overwritten")
    with TemporaryDirectory() as scratch:
        fresh = Path(scratch, "tables")
        build(fresh)
        imported = TableSet(fresh)
        keep_other_targets(folder, imported)
        # Readers notice new tables by the common file, so that comes last.
        paths = sorted(fresh.iterdir(), key=lambda path: path.name == COMMON_FILE)
        changes = [Change(str(folder / path.name), old.get(path.name), path.read_bytes()) for path in paths]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise UserError(describe(str(folder), problem)) from None
    write_all(changes)
    return imported


def keep_other_targets(folder: Path, imported: TableSet) -> None:
    earlier = None
    with suppress(TablesError):
        earlier = TableSet(folder)
    if earlier is None:
        return
    others = [
        name
        for name in earlier.target_names
        if name not in imported.target_names and (folder / (name + SUFFIX)).exists()
    ]
    if others and earlier.llvm_version != imported.llvm_version:
        raise UserError(
            f"{folder}: it has {', '.join(others)} of LLVM {earlier.llvm_version}, which cannot be mixed "
            f"with LLVM {imported.llvm_version}; import those too, delete their files, or name another folder"
        )
    if others:
        add_targets(imported.folder / COMMON_FILE, folder / COMMON_FILE, others)
