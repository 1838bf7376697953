"""The reader that needs no headers gives what the dumper gave with them."""

import subprocess
import sys
from pathlib import Path

import pytest

from mirls_backend.options.table_folders import open_tables
from mirls_backend.tables import shipped_tables
from mirls_backend.tables.storage import TableFile
from tests.support import require


def build(library, output, *targets):
    command = [sys.executable, "-m", "mirls.table_builder.headerless", library, output, *targets]
    return subprocess.run(command, capture_output=True, text=True)


def sections(path):
    """Without the twins, which need a library that keeps its local symbols."""
    file = TableFile(path)
    return {name: file.section(name) for name in file._extents if not name.startswith("relation:")}


def test_llvm_22_gives_its_shipped_tables(tmp_path):
    folder = subprocess.check_output([require("llvm-config-22"), "--libdir"], text=True).strip()
    done = build(Path(folder, "libLLVM.so"), tmp_path / "built", "BPF", "SystemZ")
    assert (done.returncode, done.stderr) == (0, "")
    built, shipped = open_tables(tmp_path / "built"), shipped_tables(22)
    if built.llvm_release != shipped.llvm_release:
        pytest.skip(f"the shipped tables are not those of LLVM {built.llvm_release}")
    for name in "BPF.tables", "SystemZ.tables", "llc.tables":
        assert sections(built.folder / name) == sections(shipped.folder / name)
    ours, theirs = (sections(tables.folder / "common.tables") for tables in (built, shipped))
    for name in "intrinsic_names", "intrinsic_flags":
        assert ours[name] == theirs[name]


def test_another_file_is_refused(tmp_path):
    done = build(Path(__file__), tmp_path / "built")
    assert done.returncode and "cannot load" in done.stderr
    assert not list(tmp_path.iterdir())
