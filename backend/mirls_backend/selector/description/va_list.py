"""The layout of a `va_list`, and of the area where a variadic function saves its argument registers."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mirls_backend.selector.code import Type
from mirls_backend.tables import Register
from mirls_backend.toml.table import Table, unknown


class SavedRegister(NamedTuple):
    register: Register
    type: Type
    offset: int


class VaList:
    def __init__(self, table: Table, arguments: Mapping[str, list[Register]], slot_bytes: int) -> None:
        """`arguments` are the registers for each type. One that this subtarget does not pass has none."""
        table.allow("fields", "saved")
        self._arguments = arguments
        saved = table.table("saved")
        self.saved = list(self._read_saved(saved, slot_bytes))
        self.area_bytes = max((each.offset + each.type.size for each in self.saved), default=1)
        self.fields = table.strings("fields")
        known = ["stack", "saved", *saved.data]
        for field in self.fields:
            if field not in known:
                raise table.error("fields", unknown("field", field, known))

    def _read_saved(self, table: Table, slot_bytes: int) -> Iterator[SavedRegister]:
        for name in table.data:
            type, start = Type.named(name), table.get(name, int)
            if type is None or not 0 <= start <= 4096:
                raise table.error(name, "expected a type such as `i64`, with an offset up to 4096")
            for index, register in enumerate(self._arguments.get(name, ())):
                yield SavedRegister(register, type, start + index * max(slot_bytes, type.size))

    def count(self, type_name: str, taken: int) -> int:
        """How many of a type's registers hold named arguments."""
        return sum(bool(register.units & taken) for register in self._arguments.get(type_name, ()))
