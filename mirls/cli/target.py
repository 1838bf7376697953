"""`mirls target`."""

import argparse
import os
import sys
from pathlib import Path

from mirls.batch.files import read_source
from mirls.cli.options import add_llvm_arguments
from mirls.errors import UserError
from mirls.settings import FILE_NAME, SettingsFinder
from mirls.settings.checkout import TABLES_FOLDER
from mirls.terminal import complain, counted, printable
from mirls_backend.described.description import description_of
from mirls_backend.engine import Engine
from mirls_backend.engine.llvm_choice import choose_llvm
from mirls_backend.engine.plugins import folder_plugin
from mirls_backend.tables import SHIPPED_VERSIONS, TablesError, TableSet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    summary = "Show which LLVM holds here and why, and its targets"
    listing = commands.add_parser("list", help=summary, description=f"{summary}.", allow_abbrev=False)
    listing.set_defaults(run=_list)
    listing.add_argument("path", nargs="?", default=".", metavar="PATH", help="a file or folder (default: .)")
    add_llvm_arguments(listing)

    summary = "Write tables for the targets of your own LLVM"
    description = (
        f"{summary}, from its `.td` files or from a build. With neither --tablegen nor --llvm-config, it "
        "imports the `.td` files of the checkout that you are in, or those that the tables were made from."
    )
    importing = commands.add_parser("import", help=summary, description=description, allow_abbrev=False)
    importing.set_defaults(run=_import)
    add = importing.add_mutually_exclusive_group().add_argument
    add(
        "--tablegen",
        type=Path,
        metavar="FILE",
        help="a target's main `.td` file; this needs only llvm-tblgen",
    )
    add(
        "--llvm-config",
        metavar="PATH",
        help="that of an installed LLVM or a build tree; this needs a C++ compiler (`c++`, or $CXX)",
    )
    add = importing.add_argument
    add(
        "--output",
        type=Path,
        metavar="DIR",
        help=f"the folder to make or add to (default: `tables` in {FILE_NAME}, or {TABLES_FOLDER})",
    )
    add(
        "--target", action="append", default=[], metavar="NAME", help="only this one, such as X86; repeatable"
    )
    add = importing.add_argument_group("for `.td` files").add_argument
    add("--include", "-I", action="append", type=Path, metavar="DIR", help="look for files here; repeatable")
    add("--tblgen", metavar="PROGRAM", help="the llvm-tblgen to run (default: one of the files' LLVM)")
    add("--architecture", metavar="NAME", help="its name in triples (default: the `Target`'s, in lower case)")
    add(
        "--reserved",
        action="append",
        metavar="REGISTERS",
        help="reserved registers, as in `sp,r0`; repeatable",
    )
    add("--data-layout", metavar="LAYOUT", help="as in LLVM IR, such as `E-p:32:32`")


def run(arguments: argparse.Namespace) -> int:
    try:
        arguments.run(arguments)
    except TablesError as error:
        # What a tool has said keeps its lines.
        problem, *said = str(error).split("\n")
        complain(problem)
        for line in said:
            _show(line)
        return 2
    return 0


def _show(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def _import(arguments: argparse.Namespace) -> None:
    from mirls.importing import import_tables
    from mirls.tablegen_import import Request, default_output, import_tablegen

    _refuse_clashes(arguments)
    output = arguments.output or default_output()
    tables: TableSet | None
    if arguments.llvm_config:
        tables = import_tables(arguments.llvm_config, output, arguments.target, _show)
    else:
        reserved = tuple(",".join(arguments.reserved or ()).replace(",", " ").split())
        facts = arguments.architecture or "", reserved, arguments.data_layout or ""
        request = Request(
            arguments.tablegen, arguments.include or (), arguments.target, arguments.tblgen, *facts
        )
        if not (tables := import_tablegen(request, output, _show)):
            print(printable(f"The tables in {output} are up to date."))
            return
    targets = counted(len(tables.target_names), "target")
    print(printable(f"Wrote {targets} of LLVM {tables.llvm_release} to {output}."))
    if _is_used_here(output):
        print("mirls uses them for the files here.")
    else:
        print(f"To use them, name that folder with `--tables`, or as `tables` in {FILE_NAME}.")


def _is_used_here(folder: Path) -> bool:
    try:
        used = SettingsFinder().settings_for(FILE_NAME).options.tables_folder
    except UserError:
        return False
    return bool(used) and Path(used).resolve() == folder.resolve()


def _refuse_clashes(arguments: argparse.Namespace) -> None:
    of_one_target = ["architecture", "reserved", "data_layout"]
    if arguments.llvm_config:
        refused, reason = ["include", "tblgen", *of_one_target], "is for `.td` files, not for --llvm-config"
    elif arguments.tablegen:
        refused, reason = ["target"], "chooses among several targets, and --tablegen names one"
    else:
        refused, reason = of_one_target, "is for the one target that --tablegen names"
    for name in refused:
        if getattr(arguments, name):
            raise UserError(f"--{name.replace('_', '-')} {reason}")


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
