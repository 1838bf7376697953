"""What tables were made from, in paths that hold wherever the project is checked out."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mirls.stale_tables import digest_of
from mirls_backend.tables.storage import TableWriter

from .instructions import Instruction
from .program import TARGET_TD, Tblgen
from .reading import Reading
from .records import Record

VERSION_HEADER = Path("llvm", "Config", "llvm-config.h")


class Recipe(NamedTuple):
    """What the user has asked for. Paths are absolute."""

    file: Path
    includes: tuple[Path, ...] = ()
    architecture: str = ""
    reserved: tuple[str, ...] = ()
    data_layout: str = ""
    version: int | None = None
    """The LLVM of the last import."""

    def search_path(self, tblgen: Tblgen) -> list[Path]:
        """As in LLVM's build, a target's own folder comes first, and the one above it last."""
        folders = [self.file.parent, *self.includes, self.file.parent.parent]
        if tblgen.own_include and not any((each / TARGET_TD).is_file() for each in folders):
            folders.append(tblgen.own_include)
        return folders

    @classmethod
    def stored_in(cls, home: Path, stored: Mapping[str, Any]) -> "Recipe":
        file, *includes = (_resolved(home, each) for each in (stored["file"], *stored["includes"]))
        return cls(
            file,
            tuple(includes),
            stored["architecture"],
            tuple(stored["reserved"]),
            stored["data_layout"],
            stored["version"],
        )


class Sources(NamedTuple):
    stored: dict[str, Any]
    """A target's entry in the section `sources`."""
    numbers: dict[str, int]
    """By a file's name without its folder, its place in the entry's `files`."""


def sources_of(reading: Reading, recipe: Recipe, home: Path) -> Sources:
    """The files of an installed LLVM are left out, as they are elsewhere on another machine."""
    files = [file for file in dict.fromkeys(map(Path.resolve, reading.files)) if not _is_installed(file)]
    stored = {
        "file": _relative(recipe.file, home),
        "includes": [
            _relative(each, home) for each in recipe.includes if not _is_installed(each / TARGET_TD)
        ],
        "architecture": recipe.architecture,
        "reserved": recipe.reserved,
        "data_layout": recipe.data_layout,
        "version": reading.version,
        "files": [[_relative(file, home), digest_of(str(file))] for file in files],
    }
    # TableGen gives places without folders, so a name that two files have says nothing.
    names = [file.name for file in dict.fromkeys(map(Path.resolve, reading.files))]
    return Sources(stored, {file.name: n for n, file in enumerate(files) if names.count(file.name) == 1})


def _is_installed(file: Path) -> bool:
    return any((each / VERSION_HEADER).is_file() and (each / TARGET_TD).is_file() for each in file.parents)


def _relative(path: Path, home: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), home.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        return path.name


def _resolved(home: Path, relative: str) -> Path:
    return (home.resolve() / relative).resolve()


def pack_places(
    writer: TableWriter, reading: Reading, instructions: Sequence[Instruction], numbers: Mapping[str, int]
) -> None:
    """A file's number and a line for each name. What TableGen has inferred has none."""

    def add(kind: str, records: Iterable[Record | None]) -> None:
        places = (record.place if record else ("", 0) for record in records)
        writer.add_rows(
            f"places:{kind}", [[numbers[file], line] if file in numbers else None for file, line in places]
        )

    registers, named = reading.registers, reading.records.by_name.get
    add("opcode", (named(each.name) for each in instructions))
    add("register", map(named, registers.records))
    add("class", map(named, registers.classes))
    add("index", map(named, registers.indices))
