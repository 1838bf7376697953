"""One LLVM backend's table file: the names, and what all its subtargets share."""

from __future__ import annotations

from functools import cache, cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from .opcodes import OpcodeSet
from .registers import REGISTER_FACETS, RegisterFile

if TYPE_CHECKING:
    from collections.abc import Container, Sequence

    from .storage import TableFile

_INDEXING_STEP = 4096


def decide(tree: Any, traits: Container[str]) -> Any:
    """Walks a decision tree: a list is [trait, tree if present, tree if absent], anything else a leaf."""
    while type(tree) is list:
        tree = tree[1] if tree[0] in traits else tree[2]
    return tree


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return dict(zip(names, range(len(names)), strict=True))


class Target:
    def __init__(self, name: str, tables: TableFile) -> None:
        self.name = name
        self.tables = tables
        self._register_files: dict[tuple[int, ...], RegisterFile] = {}
        self._opcode_sets: dict[tuple[RegisterFile, int], OpcodeSet] = {}
        self._opcode_numbers: dict[str, int] = {}
        self._unindexed: str | None = None
        self.opcode_flags = cache(self._opcode_flags)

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

    def _opcode_flags(self, bits: int) -> list[tuple[str, bool]]:
        names = self.tables.section("summary")["opcode_flags"]
        return [(name, bits >> place & 1 == 1) for place, name in enumerate(names)]

    def _names(self, section: str) -> tuple[str, ...]:
        return tuple(self.tables.section(section).split())

    @cached_property
    def opcode_names(self) -> tuple[str, ...]:
        return self._names("opcode_names")

    def opcode_number(self, name: str) -> int | None:
        """Names are indexed only as far as needed: pseudos come first, and may be all that MIR has."""
        numbers = self._opcode_numbers
        if self._unindexed is None:
            self._unindexed = self.tables.section("opcode_names")
        while name not in numbers and self._unindexed:
            names = self._unindexed.split(" ", _INDEXING_STEP)
            self._unindexed = names.pop() if len(names) > _INDEXING_STEP else ""
            numbers.update(zip(names, count(len(numbers))))
        return numbers.get(name)

    @cached_property
    def register_names(self) -> tuple[str, ...]:
        return self._names("register_names")

    @cached_property
    def register_numbers(self) -> dict[str, int]:
        return _numbered(self.register_names)

    @cached_property
    def llvm_class_names(self) -> tuple[str, ...]:
        return self._names("class_names")

    def class_bytes(self, place: int) -> bytes:
        """For each class, this byte of its set of members."""
        return self._class_members[place :: len(self.register_names) // 8 + 1]

    @cached_property
    def _class_members(self) -> bytes:
        width = len(self.register_names) // 8 + 1
        rows = (self.tables.row("classes", number) for number in range(len(self.llvm_class_names)))
        return b"".join(int(row[0], 16).to_bytes(width, "little") for row in rows)

    @cached_property
    def class_numbers(self) -> dict[str, int]:
        numbers: dict[str, int] = {}
        for number, name in enumerate(self.llvm_class_names):
            numbers.setdefault(name.lower(), number)
        return numbers

    @cached_property
    def index_names(self) -> tuple[str, ...]:
        return self._names("index_names")

    @cached_property
    def index_numbers(self) -> dict[str, int]:
        return _numbered(self.index_names)

    @cached_property
    def mask_numbers(self) -> dict[str, int]:
        return _numbered(self._names("mask_names"))
