"""A folder's descriptions, laid over the tables that it has or else over the shipped ones."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from mirls_backend.described.description import Description
from mirls_backend.described.file import read_file
from mirls_backend.described.sections import sections_of
from mirls_backend.tables import DEFAULT_VERSION, SHIPPED_VERSIONS, Subtarget, TableSet, shipped_tables
from mirls_backend.tables.storage import COMMON_FILE
from mirls_backend.tables.target import TargetTables
from mirls_backend.toml.table import Table, unknown


class DescribedTables(TableSet):
    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        files = [read_file(folder / name) for name in names]
        self._llvm = _tables_under(folder, files)
        super().__init__(self._llvm.folder)
        self.descriptions: dict[str, Description] = {}
        """By the target that each describes or extends."""
        for file in files:
            if "extends" in file.data:
                self._extend(file)
            else:
                self._add(file)
        self.target_names = tuple(self.default_triples)

    def _extend(self, file: Table) -> None:
        file.allow("format", "llvm_version", "extends", "immediates", "opcodes", "selection")
        name = file.get("extends", str)
        if name not in self._llvm.target_names:
            raise file.error("extends", unknown("target", name, self._llvm.target_names))
        if name in self.descriptions:
            raise file.error("extends", f"{self.descriptions[name].file} extends {name} already")
        self.descriptions[name] = Description.extending(file, self._llvm.default_subtarget(name))

    def _add(self, file: Table) -> None:
        # Every target has the same target-independent opcodes.
        sections, opcodes = sections_of(file, self._llvm.default_subtarget(self._llvm.target_names[0]))
        name = file.word("name", r"[A-Za-z]\w*", "letters and digits")
        taken = [each.lower() for each in self.default_triples]
        if name.lower() in taken or find_spec(f"mirls_backend.targets.{name.lower()}"):
            raise file.error("name", f"`{name}` is taken; to add to a target of LLVM, name it in `extends`")
        triple = file.word("triple", r"[a-z]\w*(-[\w.]+){0,3}", "a triple, such as `toy` or `toy-none-elf`")
        architecture = triple.partition("-")[0]
        if owner := self._triples.read(architecture, None) or self._triples.read(None, architecture):
            raise file.error("triple", f"`{architecture}` already means {owner.target}")
        self._triples.add(architecture, name)
        self.default_triples[name] = triple
        self._targets[name] = TargetTables(name, sections)
        self.descriptions[name] = Description(file, opcodes, is_extension=False)

    def _new_subtarget(
        self, text: str | None, march: str | None, cpu: str, features: str, abi: str
    ) -> Subtarget | None:
        subtarget = super()._new_subtarget(text, march, cpu, features, abi)
        if subtarget:
            subtarget.description = self.descriptions.get(subtarget.name)
        return subtarget


def _tables_under(folder: Path, files: list[Table]) -> TableSet:
    asking = [(file, file.get("llvm_version", int)) for file in files if "llvm_version" in file.data]
    if (folder / COMMON_FILE).exists():
        tables, origin = TableSet(folder), "the tables beside it are of"
    elif asking and asking[0][1] not in SHIPPED_VERSIONS:
        raise asking[0][0].error("llvm_version", f"expected {SHIPPED_VERSIONS[0]} to {SHIPPED_VERSIONS[-1]}")
    else:
        tables = shipped_tables(asking[0][1] if asking else DEFAULT_VERSION)
        origin = f"{asking[0][0].file.path} asks for" if asking else ""
    for file, version in asking:
        if version != tables.llvm_version:
            raise file.error("llvm_version", f"{origin} LLVM {tables.llvm_version}")
    return tables
