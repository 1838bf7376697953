"""Reads every target from a libLLVM, packs the results and puts them in place."""

from collections.abc import Callable, Collection
from pathlib import Path

from mirls.table_builder.common import Common
from mirls.table_builder.driver import kept, staged
from mirls.table_builder.operand_names import name_operands
from mirls.table_builder.packing import pack_target
from mirls.table_builder.passes import pack_passes
from mirls.table_builder.probes import add_by_opcode
from mirls.table_builder.sampling import sample_subtargets
from mirls.table_builder.toolchain import Facts
from mirls_backend.tables.storage import COMMON_FILE, LLC_FILE, SUFFIX, TableWriter
from mirls_backend.tables.table_set import shipped_tables

from .carried import Carried
from .library import Library
from .lookups import operand_positions, relations
from .machine import Machine
from .passes import PassReader
from .ranges import Verifier
from .reader import Reader

_CARRIED_FROM = 22


def build_tables(path: Path, output: Path, progress: Callable[[str], None], targets: Collection[str]) -> None:
    with staged(output) as folder:
        library = Library(path)
        reader = Reader(library)
        common = Common(reader, targets)
        progress("Reading the passes")
        _write_passes(library, folder)
        library.start("Target")
        common.pack().write(folder / COMMON_FILE)
        for name, triple in common.default_triples.items():
            progress(f"Reading {name}")
            facts = reader.run("target", [triple])
            writer = TableWriter()
            pack_target(writer, facts, sample_subtargets(reader, common, name, facts))
            archs = dict.fromkeys(common.subarchs[name].values())
            carried = Carried(shipped_tables(_CARRIED_FROM), library.version[0], name, facts)
            for section, rows in _probed(library, name, facts, archs, carried).items():
                add_by_opcode(writer, section, rows, len(facts["opcodes"]))
            carried.add_value_names(writer)
            writer.write(folder / (name + SUFFIX))


def rebuild_passes(path: Path, output: Path) -> None:
    with kept(output) as folder:
        _write_passes(Library(path), folder)


def _write_passes(library: Library, folder: Path) -> None:
    pack_passes(PassReader(library), Common(Reader(library), ())).write(folder / LLC_FILE)


def _probed(
    library: Library, target: str, facts: Facts, archs: Collection[str], carried: Carried
) -> dict[str, Facts]:
    count = len(facts["opcodes"])
    sections = {
        f"relation:{name}": {own: twin - own for own, twin in twins.items()}
        for name, twins in relations(library, target, count).items()
    }
    sections["operand_names"] = name_operands(target, facts, operand_positions(library, target, count))
    sections |= {name: carried.syntax(name) for name in ("syntax", "syntax_examples")}
    sections["required_features"] = carried.required_features()
    for arch in archs:
        ranges = carried.immediate_ranges(arch)
        if any(limits[3] for row in ranges.values() if row for limits in row.values()):
            ranges = Verifier(Machine(library, f"{arch}-unknown-unknown")).ranges(ranges)
        sections[f"immediate_ranges:{arch}"] = ranges
    return sections
