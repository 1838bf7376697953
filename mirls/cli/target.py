"""`mirls target`."""

import argparse
import os
import sys
from pathlib import Path

from mirls.batch.files import read_source
from mirls.cli.options import add_llvm_arguments
from mirls.settings import FILE_NAME, SettingsFinder
from mirls.terminal import counted, printable
from mirls_backend.described.description import description_of
from mirls_backend.engine import Engine
from mirls_backend.engine.llvm_choice import choose_llvm
from mirls_backend.engine.plugins import folder_plugin
from mirls_backend.tables import SHIPPED_VERSIONS, TableSet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    summary = "Show which LLVM holds here and why, and its targets"
    listing = commands.add_parser("list", help=summary, description=f"{summary}.", allow_abbrev=False)
    listing.set_defaults(run=_list)
    listing.add_argument("path", nargs="?", default=".", metavar="PATH", help="a file or folder (default: .)")
    add_llvm_arguments(listing)

    summary = "Write tables for the targets of your own LLVM"
    description = f"{summary}. This needs its headers and a C++ compiler (`c++`, or $CXX)."
    importing = commands.add_parser("import", help=summary, description=description, allow_abbrev=False)
    importing.set_defaults(run=_import)
    add = importing.add_argument
    add("--llvm-config", required=True, metavar="PATH", help="that of an installed LLVM or a build tree")
    add("--output", required=True, type=Path, metavar="DIR", help="the folder to make or add to")
    add(
        "--target", action="append", default=[], metavar="NAME", help="only this one, such as X86; repeatable"
    )


def run(arguments: argparse.Namespace) -> int:
    arguments.run(arguments)
    return 0


def _import(arguments: argparse.Namespace) -> None:
    from mirls.importing import import_tables

    def show(step: str) -> None:
        print(printable(step), file=sys.stderr, flush=True)

    tables = import_tables(arguments.llvm_config, arguments.output, arguments.target, show)
    targets = counted(len(tables.target_names), "target")
    print(printable(f"Wrote {targets} of LLVM {tables.llvm_release} to {arguments.output}."))
    print(f"To use them, name that folder with `--tables`, or as `tables` in {FILE_NAME}.")


def _list(arguments: argparse.Namespace) -> None:
    path = arguments.path
    is_folder = os.path.isdir(path)
    settings = SettingsFinder().settings_for(os.path.join(path, FILE_NAME) if is_folder else path)
    options = settings.options.with_llvm(arguments.llvm_version, arguments.tables)
    llvm = choose_llvm(options) if is_folder else Engine(options).analyze(read_source(path).text).llvm
    tables = llvm.tables
    rows = [
        ("Target", "Triple", "Opcodes", "Checked by"),
        *(_row(tables, name) for name in tables.target_names),
    ]
    is_imported = tables.folder == Path(options.tables_folder)
    origin = f"imported into {options.tables_folder}" if is_imported else "shipped with mirls"
    print(printable(f"LLVM {tables.llvm_release}, {origin}"))
    print(printable(llvm.explanation), end="\n\n")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, triple, opcodes, depth in rows:
        print(printable(f"{name:<{widths[0]}}  {triple:<{widths[1]}}  {opcodes:>{widths[2]}}  {depth}"))
    shipped = ", ".join(map(str, SHIPPED_VERSIONS))
    print(f"\nmirls ships LLVM {shipped}. `mirls target import` reads any other.")


def _row(tables: TableSet, name: str) -> tuple[str, str, str, str]:
    subtarget = tables.default_subtarget(name)
    depth = "tables and own rules" if folder_plugin(subtarget.name).has_folder else "tables"
    if description := description_of(subtarget):
        from mirls_backend.selector.description.selection import selection_for

        # Checking a file leaves the selection data unread, so this is where its mistakes show.
        selection_for(subtarget)
        file = Path(description.file).name
        depth = f"{depth}, extended by {file}" if description.is_extension else file
    return name, subtarget.triple, str(len(subtarget.opcode_names)), depth
