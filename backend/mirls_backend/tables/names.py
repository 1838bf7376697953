"""The names in one LLVM backend's table file, each with its number."""

from collections.abc import Sequence
from functools import cache, cached_property

from mirls_backend.tables.storage import TableFile

_SEARCHES_BEFORE_INDEXING = 20
"""To index the opcodes costs about as much as to search through all their names so many times."""


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return dict(zip(names, range(len(names)), strict=True))


class TargetNames:
    def __init__(self, name: str, tables: TableFile) -> None:
        self.name = name
        self.tables = tables
        self._searched = 0
        self.opcode_flags = cache(self._opcode_flags)

    def _opcode_flags(self, bits: int) -> list[tuple[str, bool]]:
        names = self.tables.section("summary")["opcode_flags"]
        return [(name, bits >> place & 1 == 1) for place, name in enumerate(names)]

    def _names(self, section: str) -> tuple[str, ...]:
        return tuple(self.tables.section(section).split())

    @cached_property
    def opcode_names(self) -> tuple[str, ...]:
        return self._names("opcode_names")

    def opcode_number(self, name: str) -> int | None:
        """A target may have 50,000 opcodes, of which one file names few."""
        names = self._spaced_opcode_names
        if self._searched > _SEARCHES_BEFORE_INDEXING * len(names) or " " in name:
            return self._opcode_numbers.get(name)
        place = names.find(f" {name} ")
        self._searched += len(names) if place < 0 else place
        return None if place < 0 else names.count(" ", 0, place)

    @cached_property
    def _spaced_opcode_names(self) -> str:
        return f" {self.tables.section('opcode_names')} "

    @cached_property
    def _opcode_numbers(self) -> dict[str, int]:
        return _numbered(self.opcode_names)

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
