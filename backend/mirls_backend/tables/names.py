"""The names in one LLVM backend's table file, each with its number."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import count

from mirls_backend.tables.storage import TableFile

_INDEXING_STEP = 4096


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return dict(zip(names, range(len(names)), strict=True))


class TargetNames:
    def __init__(self, name: str, tables: TableFile) -> None:
        self.name = name
        self.tables = tables
        self._opcode_numbers: dict[str, int] = {}
        self._unindexed: str | None = None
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
