"""A target of which nothing is known: it has no name, no register and no opcode of its own."""

from mirls_backend.described.sections import sections_of
from mirls_backend.described.toml_table import Table
from mirls_backend.tables import Subtarget, TableSet
from mirls_backend.tables.target import Target

_DESCRIPTION = {"data_layout": "e", "stack_alignment": 1, "classes": {}}


def empty_subtarget(tables: TableSet) -> Subtarget:
    sections, _ = sections_of(Table(_DESCRIPTION, ""), tables.default_subtarget(tables.target_names[0]))
    # Any `machineFunctionInfo` may be the real target's.
    sections.section("summary")["has_machine_function_info"] = True
    return tables.subtarget_of(Target("", sections))
