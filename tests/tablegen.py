"""Tables from the toy target in `examples/tablegen`."""

import shutil
from pathlib import Path

import pytest

from tests.mirls.cli.command import mirls, write

EXAMPLE = Path(__file__).parents[1] / "examples" / "tablegen"
PICO = (EXAMPLE / "Pico.td").read_text(encoding="utf-8")


def tblgen(version=22):
    """`.ci/run` puts only the llc of some versions on the PATH, and the rest in a folder of that name."""
    if found := shutil.which(f"llvm-tblgen-{version}"):
        return Path(found).resolve()
    llc = Path(shutil.which(f"llc-{version}") or "llc").absolute()
    if found := shutil.which(llc.parent.parent / llc.name / "bin" / "llvm-tblgen"):
        return Path(found)
    pytest.skip(f"needs llvm-tblgen of LLVM {version}")


def import_text(text, *flags, file="Pico.td", output="tables", version=22):
    arguments = ["--tablegen", write(file, text), "--tblgen", tblgen(version), "--output", output]
    return mirls("target", "import", *arguments, *flags)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1
