"""Compiles our C++ programs against one installed LLVM, and runs them."""

import hashlib
import json
import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from mirls_backend.tables.model import TablesError

OLDEST_LLVM = 19
SOURCES = Path(__file__).with_name("dumper")
_ERROR_LINES = 12
_COMMAND_SOURCES = {
    "common": "main.cpp",
    "target": "target.cpp",
    "subtargets": "subtargets.cpp",
    "syntax": "printing.cpp",
    "value-names": "printing.cpp",
}

Facts = dict[Any, Any]


class FactSource(Protocol):
    """Answers the commands of `dumper/main.cpp`, or those of `dumper/passes.cpp`."""

    def run(self, command: str, requests: Sequence[str]) -> Facts: ...


class Toolchain:
    def __init__(self, llvm_config: str, work: Path) -> None:
        self._llvm_config = llvm_config
        self._compiler = shlex.split(os.environ.get("CXX") or "c++")
        self.release = self.ask("--version")[0]
        major = self.release.partition(".")[0]
        if not major.isdigit():
            raise TablesError(f"{llvm_config} is not an llvm-config: it gave no LLVM version")
        if int(major) < OLDEST_LLVM:
            raise TablesError(f"LLVM {self.release} is too old: tables need LLVM {OLDEST_LLVM} or later")
        self.library_folder = Path(self.ask("--libdir")[0])
        self.work = work.resolve() / _digest(self.release, str(self.library_folder))
        self.work.mkdir(parents=True, exist_ok=True)

    def ask(self, *questions: str) -> list[str]:
        try:
            done = subprocess.run(
                [self._llvm_config, *questions], capture_output=True, stdin=subprocess.DEVNULL
            )
        except OSError as error:
            raise TablesError(f"cannot run {self._llvm_config}: {error.strerror}") from None
        if done.returncode or not done.stdout.strip():
            raise TablesError(f"{self._llvm_config} {' '.join(questions)} failed{_excerpt(done.stderr)}")
        return os.fsdecode(done.stdout).split()

    def compile(self, sources: Sequence[str], arguments: Sequence[str]) -> Path:
        """The sources are compiled as one unit, because reading LLVM's headers is most of the time."""
        unit = "".join(f'#include "{source}"\n' for source in sources)
        program = self.work / ("program-" + _digest(source_digest(*sources), *arguments))
        if program.exists():
            return program
        command = [
            *self._compiler,
            "-O1",
            "-w",
            "-DNDEBUG",
            *self.ask("--cxxflags"),
            "-fno-rtti",
            f"-I{SOURCES}",
        ]
        command += ["-x", "c++", "-", "-x", "none", "-o", str(program), *self.ask("--ldflags"), *arguments]
        command.append(f"-Wl,-rpath,{self.library_folder}")
        try:
            done = subprocess.run(command, input=unit.encode(), capture_output=True)
        except OSError as error:
            raise TablesError(
                f"cannot run the C++ compiler {self._compiler[0]}: {error.strerror}; install one or set CXX"
            ) from None
        if done.returncode:
            raise TablesError(
                f"cannot compile against LLVM {self.release}; are its headers and libraries installed?"
                + _excerpt(done.stderr)
            )
        return program

    def run(self, command: Sequence[str], requests: Sequence[str], identity: str) -> Facts:
        """The program prints one JSON pair of key and value a line. `identity` stands for its source."""
        text = "".join(request + "\n" for request in requests)
        dump = self.work / f"{_digest(identity, *command[1:], text)}.jsonl"
        if not dump.exists():
            done = subprocess.run(command, input=text.encode(), capture_output=True)
            if done.returncode:
                subject = " ".join([*command[1:], *requests[:1]]).strip()
                raise TablesError(
                    f"LLVM {self.release} failed while dumping {subject}{_excerpt(done.stderr)}"
                )
            dump.write_bytes(done.stdout)
        with dump.open("rb") as lines:
            return dict(map(json.loads, lines))


class Dumper:
    def __init__(self, toolchain: Toolchain) -> None:
        self.toolchain = toolchain
        libraries = toolchain.ask("--libs", "--system-libs")
        self._program = toolchain.compile(
            ["main.cpp", "target.cpp", "subtargets.cpp", "probes.cpp", "printing.cpp"], libraries
        )

    def run(self, command: str, requests: Sequence[str]) -> Facts:
        source = _COMMAND_SOURCES.get(command, "probes.cpp")
        return self.toolchain.run([str(self._program), command], requests, source_digest(source))


class PassDumper:
    def __init__(self, toolchain: Toolchain) -> None:
        self._toolchain = toolchain
        arguments = ["-O0", "-fno-access-control", *toolchain.ask("--libs", "--system-libs")]
        self._program = toolchain.compile(["passes.cpp"], arguments)

    def run(self, command: str, requests: Sequence[str]) -> Facts:
        return self._toolchain.run([str(self._program), command], requests, source_digest("passes.cpp"))


def source_digest(*sources: str) -> str:
    """Covers the headers of ours that the sources include."""
    texts = [(SOURCES / name).read_text() for name in sources]
    headers = [header for text in texts for header in re.findall(r'#include "(\w+\.h)"', text)]
    return _digest(*texts, *map(source_digest, headers))


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def _excerpt(output: bytes) -> str:
    return "".join(f"\n  {line}" for line in output.decode(errors="replace").splitlines()[:_ERROR_LINES])
