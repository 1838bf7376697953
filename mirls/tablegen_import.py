"""Imports targets from `.td` files, and finds whatever the user has not named."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mirls.errors import UserError
from mirls.importing import add_to_folder, keep_other_targets
from mirls.running.checkout import build_of, checkout_around
from mirls.settings import FILE_NAME, SettingsFinder
from mirls.settings.checkout import TABLES_FOLDER, top_of
from mirls.stale_tables import changed_sources
from mirls.table_builder.common import FOLDER_NAMES
from mirls.table_builder.tablegen.building import build_target
from mirls.table_builder.tablegen.origins import VERSION_HEADER, Recipe
from mirls.table_builder.tablegen.program import TARGET_TD, Tblgen, find_tblgen
from mirls_backend.described.sections import layout_fault
from mirls_backend.options import Options
from mirls_backend.tables import TablesError, TableSet
from mirls_backend.tables.storage import SUFFIX
from mirls_backend.toml.file import values_in

_TARGET_RECORD = re.compile(r"^\s*def\s+(\w+)\s*:\s*Target\b", re.MULTILINE)


class Request(NamedTuple):
    """The command's flags."""

    file: Path | None
    includes: Sequence[Path]
    targets: Sequence[str]
    tblgen: str | None
    architecture: str
    reserved: tuple[str, ...]
    data_layout: str


def default_output() -> Path:
    """The settings are not read as usual, since the tables that they name may not be there yet."""
    nearest = (each / FILE_NAME for each in (Path.cwd(), *Path.cwd().parents))
    if settings := next(filter(Path.is_file, nearest), None):
        with suppress(OSError):
            named = (values_in(settings.read_text("utf-8-sig", "replace")) or {}).get("tables")
            if isinstance(named, str):
                return Path(os.path.relpath(settings.parent / named))
    checkout = SettingsFinder().checkout_of(FILE_NAME)
    top = Path(top_of(checkout)) if checkout else checkout_around(FILE_NAME)
    return Path(os.path.relpath((top or Path()) / TABLES_FOLDER))


def import_tablegen(request: Request, folder: Path, progress: Callable[[str], None]) -> TableSet | None:
    """Gives the tables that were imported; None if all were up to date."""
    for include in request.includes:
        if not include.is_dir():
            raise UserError(f"--include: {include} is not a folder")
    recipes = [_named(request, request.file)] if request.file else _found(request, folder)
    if not recipes:
        return None
    named = Tblgen(request.tblgen) if request.tblgen else None

    def build(fresh: Path) -> None:
        fresh.mkdir()
        for number, recipe in enumerate(recipes):
            tblgen, own = named or _tblgen_for(recipe), fresh.with_name(str(number))
            progress(f"Reading {recipe.file.name} with {tblgen.program}, of LLVM {tblgen.release}")
            own.mkdir()
            build_target(tblgen, recipe, own, folder, progress)
            tables = TableSet(own)
            tables.default_subtarget(tables.target_names[0]).opcode("COPY")
            keep_other_targets(fresh, tables)
            for file in own.iterdir():
                file.replace(fresh / file.name)

    return add_to_folder(folder, build)


def _named(request: Request, file: Path) -> Recipe:
    if not file.is_file():
        raise UserError(f"{file}: there is no such file")
    if fault := request.data_layout and layout_fault(request.data_layout):
        raise UserError(f"--data-layout: {fault}")
    includes = [*map(Path.absolute, request.includes)]
    if not any((each / TARGET_TD).is_file() for each in includes):
        above = (folder / "include" for folder in file.resolve().parents if folder.name == "llvm")
        includes += [each for each in above if (each / TARGET_TD).is_file()][:1]
    return Recipe(
        file.resolve(), tuple(includes), request.architecture, request.reserved, request.data_layout
    )


def _found(request: Request, folder: Path) -> list[Recipe]:
    """The targets that the folder has, as they were imported; or all here, if it has none."""
    stored, current = {}, set[str]()
    with suppress(TablesError):
        options = Options().with_llvm(None, str(folder.absolute()))
        stored = {name: Recipe.stored_in(folder, each) for name, each in options.tables().sources.items()}
        stored = {name: recipe for name, recipe in stored.items() if recipe.file.is_file()}
        current = {name for name in stored if (folder / (name + SUFFIX)).is_file()} - set(
            changed_sources(options)
        )
    includes = tuple(map(Path.absolute, request.includes))
    recipes = {
        name: recipe._replace(includes=(*includes, *recipe.includes)) for name, recipe in stored.items()
    }
    if request.targets or not stored:
        recipes = {name: _named(request, file) for name, file in _targets_here()} | recipes
    if not recipes:
        raise UserError(
            "found no `.td` file of a target here; name one with --tablegen, or give --llvm-config"
        )
    if request.targets:
        by_name = {name.lower(): recipe for name, recipe in recipes.items()}
        if unknown := [name for name in request.targets if name.lower() not in by_name]:
            raise UserError(f"there is no target {unknown[0]} here; there are {', '.join(recipes)}")
        return list(dict.fromkeys(by_name[name.lower()] for name in request.targets))
    return [recipe for name, recipe in recipes.items() if name not in current or request.tblgen or includes]


def _targets_here() -> Iterator[tuple[str, Path]]:
    """Those of the checkout; or else those in this folder, or laid out as in LLVM below it."""
    top = checkout_around(FILE_NAME) or Path()
    patterns = (
        (top, "llvm/lib/Target/*/*.td"),
        (top, "lib/Target/*/*.td"),
        (Path(), "*.td"),
        (Path(), "*/*.td"),
    )
    for file in next(filter(None, (sorted(folder.glob(pattern)) for folder, pattern in patterns)), ()):
        with suppress(OSError):
            if found := _TARGET_RECORD.search(file.read_text("utf-8", "replace")):
                yield FOLDER_NAMES.get(found[1], found[1]), file


def _tblgen_for(recipe: Recipe) -> Tblgen:
    """That of the checkout's build or of the installed LLVM, or one of their version."""
    include = next((each for each in recipe.includes if (each / TARGET_TD).is_file()), recipe.file.parent)
    if (include / VERSION_HEADER).is_file():
        stated = re.search(
            r"LLVM_VERSION_MAJOR (\d+)", (include / VERSION_HEADER).read_text("utf-8", "replace")
        )
        return find_tblgen(int(stated[1]) if stated else None, [include.parent / "bin"])
    checkout, top = (
        SettingsFinder().checkout_of(include / TARGET_TD),
        checkout_around(str(include / TARGET_TD)),
    )
    build = top and build_of(top, "llvm-tblgen")
    return find_tblgen(checkout.version if checkout else recipe.version, [Path(build)] if build else [])
