"""The table file: a heading line, a JSON directory line, then sections of compressed JSON."""

from __future__ import annotations

import json
import zlib
from typing import TYPE_CHECKING, Any

from mirls_backend.tables.model import TablesError

if TYPE_CHECKING:
    from os import PathLike
    from pathlib import Path

FORMAT_VERSION = 1
MAGIC = b"mirls-tables"
SUFFIX = ".tables"
COMMON_FILE = "common" + SUFFIX
LLC_FILE = "llc" + SUFFIX
_SECTION_BYTES = 12_000
"""Of rows, before compression. One row costs unpacking its section, but smaller ones compress worse."""
_BETWEEN_ROWS = ",\n"
_DECODER = json.JSONDecoder()


class TableFile:
    """Sections are decoded when first asked for. A long list of rows is split over several of them."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = path
        try:
            with open(path, "rb") as file:
                content = file.read()
        except OSError as error:
            raise TablesError(f"cannot read the target tables {path}: {error.strerror}") from None
        heading, _, rest = content.partition(b"\n")
        fields = heading.split(b" ")
        if len(fields) != 3 or fields[0] != MAGIC or not fields[1].isdigit():
            raise self._damaged()
        if int(fields[1]) != FORMAT_VERSION:
            raise TablesError(
                f"the target tables {path} have format {int(fields[1])}, "
                f"but this mirls reads format {FORMAT_VERSION}; import them again"
            )
        if fields[2] != b"%08x" % zlib.crc32(rest):
            raise self._damaged()
        directory, _, self._body = rest.partition(b"\n")
        try:
            self._extents, self._rows_per_section = json.loads(directory)
        except (ValueError, TypeError):
            raise self._damaged() from None
        self._decoded: dict[str, Any] = {}
        self._lines: dict[str, list[str]] = {}
        self._rows: dict[tuple[str, int], Any] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._extents or name in self._rows_per_section

    @property
    def section_names(self) -> list[str]:
        return list(self._extents)

    def section(self, name: str) -> Any:
        if name not in self._decoded:
            self._decoded[name] = self._parse(self._text(name))
        return self._decoded[name]

    def row(self, name: str, number: int) -> Any:
        if (name, number) not in self._rows:
            part, place = divmod(number, self._rows_per_section[name])
            section = f"{name}/{part}"
            lines = self._lines.get(section)
            if lines is None:
                lines = self._lines[section] = self._text(section)[1:-1].split(_BETWEEN_ROWS)
            # The format does not demand a line for each row.
            row = self._parse(lines[place]) if len(lines) > 1 else self.section(section)[place]
            self._rows[name, number] = row
        return self._rows[name, number]

    def _text(self, name: str) -> str:
        try:
            start, size = self._extents[name]
            return zlib.decompress(self._body[start : start + size]).decode()
        except (KeyError, ValueError, TypeError, zlib.error):
            raise self._damaged() from None

    def _parse(self, text: str) -> Any:
        try:
            return _DECODER.raw_decode(text)[0]
        except ValueError:
            raise self._damaged() from None

    def _damaged(self) -> TablesError:
        return TablesError(f"the target tables {self.path} are damaged; import them again or reinstall mirls")


class TableWriter:
    def __init__(self) -> None:
        self._extents: dict[str, tuple[int, int]] = {}
        self._rows_per_section: dict[str, int] = {}
        self._starts: dict[bytes, int] = {}
        self._size = 0

    def add(self, name: str, value: Any) -> None:
        if isinstance(value, list):
            text = b"[%s]" % _BETWEEN_ROWS.encode().join(map(_compact_json, value))
        else:
            text = _compact_json(value)
        packed = zlib.compress(text, 9)
        if packed not in self._starts:
            self._starts[packed] = self._size
            self._size += len(packed)
        self._extents[name] = self._starts[packed], len(packed)

    def add_rows(self, name: str, rows: list[Any]) -> None:
        per_section = max(_SECTION_BYTES * len(rows) // len(_compact_json(rows)), 1)
        self._rows_per_section[name] = per_section
        for start in range(0, len(rows), per_section):
            self.add(f"{name}/{start // per_section}", rows[start : start + per_section])

    def write(self, path: Path) -> None:
        rest = _compact_json([self._extents, self._rows_per_section]) + b"\n" + b"".join(self._starts)
        path.write_bytes(b"%s %d %08x\n" % (MAGIC, FORMAT_VERSION, zlib.crc32(rest)) + rest)


def _compact_json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
