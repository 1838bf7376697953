"""Runs llvm-tblgen's backends on one target's files, and gathers what they say."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mirls_backend.tables import SHIPPED_VERSIONS, shipped_tables
from mirls_backend.tables.model import TablesError

from .generated import Generated
from .instructions import read_instructions
from .processors import Processors
from .program import Tblgen
from .records import Records
from .registers import Registers

_REMAPPING = "RemapAllTargetPseudoPointerOperands"
SHARED_NAMESPACE = "TargetOpcode"


class Reading:
    def __init__(
        self,
        tblgen: Tblgen,
        file: Path,
        includes: Sequence[Path],
        work: Path,
        progress: Callable[[str], None],
    ) -> None:
        self._tblgen, self._file, self._includes, self._work = tblgen, file, includes, work
        self._progress = progress
        self.version, self.release = tblgen.version, tblgen.release
        folder = tblgen.run("print-detailed-records", file, includes, work)
        self.files = [file, *_files_read(folder / "read")]
        printed = (folder / "out").read_bytes().replace(b"\r\n", b"\n")
        self._can_remap = b"\nRemapPointerOperands  |" in printed
        self.records = Records(printed)
        targets = self.records.of("Target")
        if len(targets) != 1:
            count = f"{len(targets)} records" if targets else "no record"
            raise TablesError(f"{file} has {count} of the class `Target`; name the main file of one target")
        self.target = targets[0]
        if not self.records.of("RegisterClass"):
            raise TablesError(f"{file} has no `RegisterClass`")
        self.processors = Processors(self.records)
        with ThreadPoolExecutor() as pool:
            descriptors, banks = pool.submit(self._descriptors), pool.submit(self._banks)
            self.registers = Registers(self.target.name, self._run("gen-register-info"))
            self.descriptors, self.banks = descriptors.result(), banks.result()
        self.instructions = read_instructions(self.records)

    def _run(self, backend: str, file: Path | None = None) -> Generated:
        return Generated.read(self._tblgen.run(backend, file or self._file, self._includes, self._work))

    def _banks(self) -> Generated:
        return self._run("gen-register-bank") if self.records.of("RegisterBank") else Generated()

    def _descriptors(self) -> Generated:
        """It may be empty. Patterns and scheduling models are often unfinished while an opcode is changed."""
        namespaces = {each.text("Namespace") for each in self.records.of("Instruction")} - {SHARED_NAMESPACE}
        if not self.target.raw("InstructionSet") or not namespaces or "" in namespaces:
            cause = "the target has no `InstructionSet`, or not every instruction has a `Namespace`"
        else:
            try:
                return self._run("gen-instr-info", self._completed())
            except TablesError as error:
                self.version, cause = self._version_of_files(), str(error)
            if self.version != self._tblgen.version:
                self.release = shipped_tables(self.version).llvm_release
                cause = (
                    f"the files are of LLVM {self.version}, and llvm-tblgen of LLVM {self._tblgen.version}"
                )
        for line in f"Going on without TableGen's own reading of the patterns: {cause}".split("\n"):
            self._progress(line)
        return Generated()

    def _completed(self) -> Path:
        """LLVM 22 demands a class for pointers, which makes no difference to what is read here."""
        if not self._can_remap or self.records.of("TargetSpecializedStandardPseudoInstruction"):
            return self._file
        any_class = self.records.of("RegisterClass")[0].name
        name = self._file.absolute().as_posix().replace("\\", "\\\\").replace('"', '\\"')
        file = self._work / "completed.td"
        file.write_bytes(os.fsencode(f'include "{name}"\ndefm : {_REMAPPING}<{any_class}>;\n'))
        return file

    def _version_of_files(self) -> int:
        """By the opcodes that all targets share."""
        own = {each.name for each in self.records.of("StandardPseudoInstruction")}

        def distance(version: int) -> tuple[int, bool]:
            return len(own ^ set(shared_opcodes(version))), version != self._tblgen.version

        return min(SHIPPED_VERSIONS, key=distance) if self.version in SHIPPED_VERSIONS else self.version


def shared_opcodes(version: int) -> list[str]:
    subtarget = shipped_tables(version).default_subtarget("Lanai")
    opcodes = filter(None, map(subtarget.opcode, subtarget.opcode_names))
    return [opcode.name for opcode in opcodes if opcode.is_target_independent]


def _files_read(listing: Path) -> list[Path]:
    """It is a rule for Make, in which spaces are not escaped; but every path in it is absolute."""
    rule = os.fsdecode(listing.read_bytes()).strip().removeprefix(f"{listing.with_name('out')}:")
    return [Path(name) for name in re.split(r"(?<=\.td) | (?=/)", rule) if name]
