"""The common file for one imported target: how triples name it, and the intrinsics."""

import re

from mirls_backend.tables import TableSet
from mirls_backend.tables.model import TablesError
from mirls_backend.tables.storage import COMMON_FILE, TableFile, TableWriter

from .reading import Reading
from .records import Record, Records


def pack_common(
    reading: Reading, nearest: TableSet, shipped: TableSet, target: str, architecture: str
) -> TableWriter:
    """`shipped` has the target, if any tables do. `architecture` is a further name for it, or empty."""
    spellings = dict(TableFile(shipped.folder / COMMON_FILE).section("spellings"))
    own = {name: row for name, row in spellings["architectures"].items() if row[0] == target}
    marches = {name: meant for name, meant in spellings["marches"].items() if meant in own}
    triple = shipped.default_triples.get(target, f"{architecture}-unknown-unknown")
    if architecture and architecture not in own:
        if not re.fullmatch(r"[A-Za-z_][\w.]*", architecture, re.ASCII):
            raise TablesError(f"`{architecture}` cannot start a triple; give a word with `--architecture`")
        if owner := shipped.target_name(architecture) or shipped.target_name("", architecture):
            raise TablesError(
                f"`{architecture}` already means {owner}; give another name with `--architecture`"
            )
        own[architecture] = own.get(triple.partition("-")[0]) or [target, architecture, architecture]
        marches[architecture] = architecture
    writer = TableWriter()
    summary = {"llvm_version": reading.version, "llvm_release": reading.release}
    writer.add("summary", summary | {"default_triples": {target: triple}})
    writer.add("spellings", spellings | {"architectures": own, "marches": marches})
    flags = _intrinsics(reading.records, TableFile(nearest.folder / COMMON_FILE))
    writer.add("intrinsic_names", " ".join(flags))
    writer.add("intrinsic_flags", "".join(flags.values()))
    return writer


def _intrinsics(records: Records, shipped: TableFile) -> dict[str, str]:
    """Each with its flags. A target's files need not include those of the other targets."""
    flags = dict(
        zip(shipped.section("intrinsic_names").split(), shipped.section("intrinsic_flags"), strict=True)
    )
    for record in records.of("Intrinsic"):
        name = record.text("LLVMName") or "llvm." + record.name.removeprefix("int_").replace("_", ".")
        if name not in flags:
            flags[name] = str(_intrinsic_flags(records, record))
    return flags


def _intrinsic_flags(records: Records, record: Record) -> int:
    types = [*records.listed(record, "RetTypes"), *records.listed(record, "ParamTypes")]
    properties = record.names("IntrProperties")
    is_overloaded = any(each.number("isAny") for each in types)
    accesses_memory = "IntrNoMem" not in properties or "IntrHasSideEffects" in properties
    return is_overloaded | accesses_memory << 1 | ("IntrConvergent" in properties) << 2
