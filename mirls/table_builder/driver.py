"""Compile the dumper, run it on every target, pack the results and put them in place."""

import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mirls_backend.options.table_folders import open_tables
from mirls_backend.tables.model import TablesError
from mirls_backend.tables.storage import COMMON_FILE, LLC_FILE, SUFFIX, TableWriter
from mirls_backend.tables.table_set import DESCRIPTION_SUFFIX

from .common import Common
from .hidden import HiddenFunctions
from .packing import pack_target
from .passes import pack_passes
from .probes import Prober
from .sampling import sample_subtargets
from .toolchain import Dumper, PassDumper, Toolchain


def build_tables(
    llvm_config: str | Path,
    output: Path,
    progress: Callable[[str], None] = lambda step: None,
    work: Path | None = None,
    targets: Collection[str] = (),
) -> None:
    """Writes the tables to the folder `output`, or raises TablesError and leaves that folder as it was.

    `progress` is told of each step as it starts. `work` keeps programs and raw dumps for the next run.
    `targets` limits the tables to those backends, such as "SystemZ".
    """
    with staged(output) as fresh, TemporaryDirectory() as scratch:
        _write_tables(Toolchain(str(llvm_config), work or Path(scratch)), fresh, progress, targets)


@contextmanager
def staged(output: Path) -> Iterator[Path]:
    """An empty folder, which takes the place of `output` once it holds tables that open."""
    try:
        output = output.resolve()
        _refuse_foreign_folder(output)
        output.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=output.parent, prefix=".") as staging:
            fresh = Path(staging, "new")
            fresh.mkdir()
            yield fresh
            _try_out(fresh)
            for description in output.glob(f"*{DESCRIPTION_SUFFIX}"):
                shutil.copy2(description, fresh, follow_symlinks=False)
            _replace(output, fresh, Path(staging, "old"))
    except OSError as error:
        raise TablesError(f"cannot write the tables to {output}: {error.strerror}") from None


def _refuse_foreign_folder(output: Path) -> None:
    own = SUFFIX, DESCRIPTION_SUFFIX
    if output.exists() and not (
        output.is_dir() and all(file.name.endswith(own) for file in output.iterdir())
    ):
        raise TablesError(f"{output} holds something other than target tables, so it will not be replaced")


def _write_tables(
    toolchain: Toolchain, folder: Path, progress: Callable[[str], None], targets: Collection[str]
) -> None:
    progress(f"Compiling against LLVM {toolchain.release}")
    dumper = Dumper(toolchain)
    hidden = HiddenFunctions(toolchain)
    if not hidden.available:
        progress("Going on without opcode twins and operand names: LLVM's static libraries did not link")
    common = Common(dumper, targets)
    common.pack().write(folder / COMMON_FILE)
    for name, triple in common.default_triples.items():
        progress(f"Reading {name}")
        facts = dumper.run("target", [triple])
        writer = TableWriter()
        samples = sample_subtargets(dumper, common, name, facts)
        pack_target(writer, facts, samples)
        Prober(writer, dumper, hidden, name, facts, samples).add_all()
        writer.write(folder / (name + SUFFIX))
    progress("Reading the passes")
    try:
        _write_passes(dumper, folder)
    except TablesError as error:
        progress(f"Going on without the names of passes: {str(error).splitlines()[0]}")


def rebuild_passes(llvm_config: str | Path, output: Path, work: Path | None = None) -> None:
    """Writes the passes and options alone, beside the tables that `output` has."""
    with kept(output) as fresh, TemporaryDirectory() as scratch:
        _write_passes(Dumper(Toolchain(str(llvm_config), work or Path(scratch))), fresh)


@contextmanager
def kept(output: Path) -> Iterator[Path]:
    """As `staged`, but the folder starts with the tables of `output`."""
    open_tables(output)
    with staged(output) as fresh:
        for file in output.glob(f"*{SUFFIX}"):
            shutil.copy2(file, fresh)
        yield fresh


def _write_passes(dumper: Dumper, folder: Path) -> None:
    # llc knows the passes of every backend, so all are read.
    pack_passes(PassDumper(dumper.toolchain), Common(dumper, ())).write(folder / LLC_FILE)


def _try_out(folder: Path) -> None:
    tables = open_tables(folder)
    for name in tables.target_names:
        tables.default_subtarget(name).opcode("COPY")


def _replace(output: Path, fresh: Path, old: Path) -> None:
    if output.exists():
        output.rename(old)
    try:
        fresh.rename(output)
    except BaseException:
        if old.exists():
            old.rename(output)
        raise
