"""Writes the tables of one target from its `.td` files."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mirls.table_builder.common import FOLDER_NAMES
from mirls.table_builder.packing import pack_registers, pack_subclasses
from mirls_backend.tables import SHIPPED_VERSIONS, TableSet, shipped_tables
from mirls_backend.tables.model import TablesError
from mirls_backend.tables.storage import COMMON_FILE, SUFFIX, TableWriter

from .assumed import Assumed, Varied, numbered_leaves
from .common import pack_common
from .known import Known
from .opcodes import Opcodes
from .origins import Recipe, pack_places, sources_of
from .program import Tblgen
from .reading import Reading


def build_target(
    tblgen: Tblgen, recipe: Recipe, folder: Path, home: Path, progress: Callable[[str], None]
) -> None:
    """Makes `folder` a whole set of tables with that one target. `home` is where they will be kept."""
    with TemporaryDirectory() as work:
        reading = Reading(tblgen, recipe.file, recipe.search_path(tblgen), Path(work), progress)
    nearest = sorted(SHIPPED_VERSIONS, key=lambda version: abs(version - reading.version))
    shipped, code = _code_of(reading, recipe, list(map(shipped_tables, nearest)))
    if code.name.lower() in ("common", "llc"):
        raise TablesError(f"a target cannot be named `{code.name}`, as one of the tables' own files is")
    sources = sources_of(reading, recipe, home)
    architecture = recipe.architecture or ("" if isinstance(code, Known) else code.name.lower())
    common = pack_common(reading, shipped_tables(nearest[0]), shipped, code.name, architecture)
    common.add("sources", {code.name: sources.stored})
    common.write(folder / COMMON_FILE)

    writer, any_target = TableWriter(), shipped.default_subtarget(shipped.target_names[0])
    opcodes = Opcodes(reading, code, any_target)
    decisions = (
        code.settings() | {"operand_classes": opcodes.pack(writer)} | _pack_facets(writer, reading, code)
    )
    writer.add("decisions", decisions)
    writer.add("summary", code.summary() | {"opcode_flags": any_target.opcode_flag_names})
    pack_registers(writer, reading.registers.facts)
    for name, section in code.reserved().items():
        writer.add(name, section)
    writer.add("features", code.features(architecture))
    pack_places(writer, reading, opcodes.instructions, sources.numbers)
    writer.write(folder / (code.name + SUFFIX))


def _code_of(reading: Reading, recipe: Recipe, nearest: Sequence[TableSet]) -> tuple[TableSet, Assumed]:
    """What the target's C++ says, and the shipped tables that it is taken from."""
    wanted = FOLDER_NAMES.get(reading.target.name, reading.target.name).lower()
    for shipped in nearest:
        for name in shipped.target_names:
            if name.lower() == wanted:
                return shipped, Known(reading, recipe.reserved, recipe.data_layout, shipped, name)
    return nearest[0], Assumed(reading, recipe.reserved, recipe.data_layout)


def _pack_facets(writer: TableWriter, reading: Reading, code: Assumed) -> dict[str, Any]:
    """Gives their decision trees."""
    registers = reading.registers
    sizes = registers.class_sizes()

    def by_mode(values: Mapping[str, Any]) -> Varied:
        tree, modes = numbered_leaves(code.mode_tree(values) or next(iter(values)))
        return tree, [values[mode] for mode in modes]

    facets = {
        "class_sizes": by_mode(sizes),
        "index_sizes": by_mode(registers.index_sizes(list(sizes))),
        "banks": by_mode(registers.banks(reading.banks, list(sizes))),
        "dwarf_numbers": code.dwarf_numbers(),
        "constants": code.constants(),
        "callee_saved": code.callee_saved(),
        "largest_legal": code.largest_legal(),
    }
    for facet, (_, values) in facets.items():
        for number, value in enumerate(values):
            writer.add(f"{facet}#{number}", value)
    tree, tables = code.subclass_with()
    pack_subclasses(writer, [list(chain(*rows)) for rows in tables], len(registers.indices))
    return {facet: tree for facet, (tree, _) in facets.items()} | {"subclass_with": tree}
