"""Reads what `--print-detailed-records` prints, a field at a time.

`--dump-json` says the same, but takes gigabytes of memory for a large target.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mirls_backend.tables.model import TablesError

_HEADING = re.compile(
    rb"\n\n([^\n]+?)  \|([^|\n]*)\|\n(?:  Defm sequence: \|([^|\n]*)\|[^\n]*\n)?  Superclasses:([^\n]*)"
)
_FIELD_START = re.compile(rb"\n    (?:field )?(?:bit|int|string|code|dag|(?:bits|list)<\S+|[A-Z]\w*)")
_FIELD_END = re.compile(rb"  \|[^|\n]*\|\n")
_SET_BIT = re.compile(rb"\n    (?:field )?bit (\w+) = 1  ")
_DAG_TOKEN = re.compile(r'[()]|:\$?\w+|"[^"]*"|[^\s(),:]+')


class Dag(NamedTuple):
    """A leaf has no arguments."""

    head: str
    name: str = ""
    arguments: tuple["Dag", ...] = ()


class Record:
    def __init__(self, data: bytes, heading: re.Match[bytes], end: int) -> None:
        self._data, self._start, self._end = data, heading.end(), end
        self.name = heading[1].decode(errors="replace")
        self.classes = _classes(heading[4])
        self._place = heading[3] or heading[2]

    @property
    def place(self) -> tuple[str, int]:
        """The file's name without its folder, and the line of the `def` or of the outermost `defm`."""
        file, _, line = self._place.decode(errors="replace").rpartition(":")
        return file, int(line)

    def raw(self, field: str) -> str:
        """Empty if it has no such field, or no value for it."""
        data, sought, at = self._data, f" {field} = ".encode(), self._start
        while (at := data.find(sought, at + 1, self._end)) >= 0:
            if _FIELD_START.fullmatch(data, data.rfind(b"\n", 0, at), at):
                end = _FIELD_END.search(data, at)
                value = data[at + len(sought) : end.start() if end else self._end]
                return "" if value == b"?" else value.decode(errors="replace")
        return ""

    def text(self, field: str) -> str:
        value = self.raw(field)
        return value[2:-2] if value.startswith("[{") else value[1:-1]

    def number(self, field: str) -> int:
        """Of an `int`, a `bit` or `bits`."""
        value = self.raw(field)
        if value.startswith("{"):
            return int("".join("1" if bit == "1" else "0" for bit in value[2:-2].split(", ")), 2)
        return int(value) if value.lstrip("-").isdecimal() else 0

    def names(self, field: str) -> list[str]:
        """Of the records in a list."""
        return self.raw(field)[1:-1].replace(",", " ").split()

    def dag(self, field: str) -> Dag:
        return _dag(self.raw(field))

    def set_bits(self) -> set[bytes]:
        return set(_SET_BIT.findall(self._data, self._start, self._end))


class Records:
    def __init__(self, data: bytes) -> None:
        start = data.find(b"\n-------------------- Records (")
        if start < 0:
            raise TablesError("llvm-tblgen printed its records in a form that mirls does not know")
        headings = list(_headings(data, start))
        ends = [*(heading.start() for heading in headings[1:]), len(data)]
        records = (Record(data, heading, end) for heading, end in zip(headings, ends, strict=False))
        self.by_name = {record.name: record for record in records}
        self._by_class: dict[str, list[Record]] = defaultdict(list)
        for record in self.by_name.values():
            for name in record.classes:
                self._by_class[name].append(record)

    def of(self, class_name: str) -> list[Record]:
        """In the order of their names."""
        return self._by_class[class_name]

    def listed(self, record: Record, field: str) -> list[Record]:
        return [self.by_name[name] for name in record.names(field) if name in self.by_name]


def _headings(data: bytes, at: int) -> Iterator[re.Match[bytes]]:
    while (at := data.find(b"\n  Superclasses:", at + 1)) >= 0:
        if heading := _HEADING.match(data, data.rfind(b"\n\n", 0, at)):
            yield heading


@cache
def _classes(listed: bytes) -> frozenset[str]:
    return frozenset(re.findall(r"[^\s()]+", listed.decode(errors="replace")))


@cache
def _dag(text: str) -> Dag:
    stack: list[list[Dag]] = [[]]
    for token in _DAG_TOKEN.findall(text):
        if token == "(":
            stack.append([])
        elif token == ")":
            head, *arguments = stack.pop()
            stack[-1].append(Dag(head.head, "", tuple(arguments)))
        elif token.startswith(":"):
            stack[-1][-1] = stack[-1][-1]._replace(name=token.lstrip(":$"))
        else:
            stack[-1].append(Dag(token))
    return stack[0][0] if stack[0] else Dag("")
