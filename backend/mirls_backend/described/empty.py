"""A target of which nothing is known: it has no name, no register and no opcode of its own."""

from mirls_backend.described.file import DescriptionFile
from mirls_backend.described.sections import sections_of
from mirls_backend.tables import Subtarget, TableSet
from mirls_backend.tables.target import TargetTables
from mirls_backend.toml.table import Table

_DESCRIPTION = {"data_layout": "e", "stack_alignment": 1, "classes": {}}


def empty_subtarget(tables: TableSet) -> Subtarget:
    description = Table(_DESCRIPTION, DescriptionFile(""))
    sections, _ = sections_of(description, tables.default_subtarget(tables.target_names[0]))
    # Any `machineFunctionInfo` may be the real target's.
    sections.section("summary")["has_machine_function_info"] = True
    return tables.subtarget_of(TargetTables("", sections))
