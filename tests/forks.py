"""Tables as `mirls target import` would write them for a fork, made by changing the shipped ones."""

import json

from mirls_backend.tables import shipped_tables
from mirls_backend.tables.storage import TableFile, TableWriter


def _copy(source, destination, **changes):
    old, new = TableFile(source), TableWriter()
    for name in old._extents:
        new.add(name, changes.get(name, lambda same: same)(old.section(name)))
    new._rows_per_section = old._rows_per_section
    new.write(destination)


def fork(folder, target, *, called=None, version=22, opcodes=lambda name: name):
    """One target, perhaps under another name, of another LLVM, or with `opcodes` renamed."""
    called, shipped = called or target, shipped_tables(22).folder
    folder.mkdir(exist_ok=True)

    def summary(old):
        triples = {called: old["default_triples"][target]}
        return old | {
            "llvm_version": version,
            "llvm_release": f"{version}.0.0git",
            "default_triples": triples,
        }

    def spellings(old):
        own = {spelling: row for spelling, row in old["architectures"].items() if row[0] == target}
        return old | {"architectures": json.loads(json.dumps(own).replace(f'"{target}"', f'"{called}"'))}

    _copy(shipped / "common.tables", folder / "common.tables", summary=summary, spellings=spellings)
    _copy(
        shipped / f"{target}.tables",
        folder / f"{called}.tables",
        opcode_names=lambda names: " ".join(map(opcodes, names.split())),
    )
    return folder
