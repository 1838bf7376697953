"""Finds llvm-tblgen and runs it."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from mirls.table_builder.toolchain import OLDEST_LLVM
from mirls_backend.tables.model import TablesError

_NAME = "llvm-tblgen"
_NEWEST_SOUGHT = 40
_ERROR_LINES = 20
TARGET_TD = Path("llvm", "Target", "Target.td")


class Tblgen:
    def __init__(self, program: str) -> None:
        self.program = program
        said = self._start(["--version"]).stdout.decode(errors="replace")
        found = re.search(r"LLVM version ((\d+)[\w.]*)", said)
        if not found:
            raise TablesError(f"{program} is not an llvm-tblgen: it gave no LLVM version")
        self.release, self.version = found[1], int(found[2])
        if self.version < OLDEST_LLVM:
            raise TablesError(f"{program} is of LLVM {self.release}: tables need LLVM {OLDEST_LLVM} or later")

    def _start(self, arguments: Sequence[str]) -> "subprocess.CompletedProcess[bytes]":
        try:
            return subprocess.run([self.program, *arguments], capture_output=True, stdin=subprocess.DEVNULL)
        except OSError as error:
            raise TablesError(f"cannot run {self.program}: {error.strerror}") from None

    @property
    def own_include(self) -> Path | None:
        """The folder of the `Target.td` that was installed with it."""
        folder = Path(shutil.which(self.program) or self.program).resolve().parent.parent / "include"
        return folder if (folder / TARGET_TD).is_file() else None

    def run(self, backend: str, file: Path, includes: Sequence[Path], folder: Path) -> Path:
        """Gives a new folder in `folder`. It holds the output `out`, its parts, and the list `read`."""
        own = folder / backend
        own.mkdir()
        arguments = [f"--{backend}", *(f"-I{each}" for each in includes), str(file.absolute())]
        done = self._start([*arguments, "-o", str(own / "out"), "-d", str(own / "read")])
        if done.returncode or not (own / "out").is_file():
            outcome = "crashed" if done.returncode < 0 else "failed"
            raise TablesError(f"{self.program} --{backend} {outcome}{_errors_in(done.stderr)}")
        return own


def _errors_in(output: bytes) -> str:
    """Warnings and notes about other things may fill pages before the first error."""
    lines = output.decode(errors="replace").splitlines()
    first = next((number for number, line in enumerate(lines) if "error:" in line), 0)
    kept = [line for line in lines[first:] if not line.startswith("Included from ")]
    return "".join(f"\n  {line}" for line in kept[:_ERROR_LINES])


def find_tblgen(version: int | None, folders: Sequence[Path]) -> Tblgen:
    """One of that version, if there is one. Those in `folders` come before those on the PATH."""
    usable = []
    for program in dict.fromkeys(filter(None, map(shutil.which, _candidates(version, folders)))):
        try:
            usable.append(Tblgen(program))
        except TablesError:
            continue
        if version in (None, usable[-1].version):
            return usable[-1]
    if not usable:
        raise TablesError(f"found no {_NAME} of LLVM {OLDEST_LLVM} or later; name one with `--tblgen`")
    # A newer one can read older files, but not the other way round.
    return min(usable, key=lambda each: (each.version < (version or 0), abs(each.version - (version or 0))))


def _candidates(version: int | None, folders: Sequence[Path]) -> Iterator[str]:
    yield from (str(folder / _NAME) for folder in folders)
    yield _NAME
    if version:
        yield f"{_NAME}-{version}"
        for sibling in filter(None, map(shutil.which, (f"llvm-config-{version}", f"llc-{version}"))):
            yield os.path.join(os.path.dirname(os.path.realpath(sibling)), _NAME)
    yield from (f"{_NAME}-{number}" for number in range(_NEWEST_SOUGHT, OLDEST_LLVM - 1, -1))
