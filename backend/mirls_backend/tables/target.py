"""One LLVM backend's table file: what all its subtargets share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mirls_backend.tables.names import TargetNames
from mirls_backend.tables.opcodes import OpcodeSet
from mirls_backend.tables.registers import REGISTER_FACETS, RegisterFile

if TYPE_CHECKING:
    from collections.abc import Container

    from mirls_backend.tables.storage import TableFile


def decide(tree: Any, traits: Container[str]) -> Any:
    """Walks a decision tree: a list is [trait, tree if present, tree if absent], anything else a leaf."""
    while type(tree) is list:
        tree = tree[1] if tree[0] in traits else tree[2]
    return tree


class TargetTables(TargetNames):
    def __init__(self, name: str, tables: TableFile) -> None:
        super().__init__(name, tables)
        self._register_files: dict[tuple[int, ...], RegisterFile] = {}
        self._opcode_sets: dict[tuple[RegisterFile, int], OpcodeSet] = {}

    def variant(self, facet: str, traits: Container[str]) -> int:
        """Which of a facet's probed values holds for a subtarget with these traits."""
        number: int = decide(self.tables.section("decisions")[facet], traits)
        return number

    def register_file(self, traits: Container[str]) -> RegisterFile:
        key = tuple(self.variant(facet, traits) for facet in REGISTER_FACETS)
        if key not in self._register_files:
            self._register_files[key] = RegisterFile(self, dict(zip(REGISTER_FACETS, key, strict=True)))
        return self._register_files[key]

    def opcode_set(self, registers: RegisterFile, traits: Container[str]) -> OpcodeSet:
        key = registers, self.variant("operand_classes", traits)
        if key not in self._opcode_sets:
            self._opcode_sets[key] = OpcodeSet(self, *key)
        return self._opcode_sets[key]
