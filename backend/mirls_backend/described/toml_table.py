"""Reads a TOML table so that every mistake is reported with its file, key and cause."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import TypeVar

from mirls_backend.source.diagnostics import one_of, similar_names
from mirls_backend.tables import TablesError

Kind = TypeVar("Kind")
_NOUNS = {str: "a string", int: "an integer", bool: "true or false", list: "an array", dict: "a table"}
_RANGE = re.compile(r"(\w*?)([0-9]{1,9})([A-Za-z_]*)\.\.\1([0-9]{1,9})\3", re.ASCII)
_LONGEST_RANGE = 4096


class DescriptionError(TablesError):
    """A mistake in a target's data. The message starts with the file and the key."""


def unknown(what: str, name: str, known: Collection[str]) -> str:
    similar = similar_names(name, known)
    return f"there is no {what} `{name}`" + (f"; did you mean {one_of(similar)}?" if similar else "")


class Table:
    def __init__(self, data: Mapping[str, object], file: str, key: str = "") -> None:
        self.data = data
        self.file = file
        self.key = key

    def _path(self, key: str) -> str:
        return ".".join(filter(None, (self.key, key)))

    def place(self, key: str = "") -> str:
        return f"{self.file}: {self._path(key)}"

    def error(self, key: str, cause: str) -> DescriptionError:
        return DescriptionError(f"{self.place(key)}: {cause}")

    def allow(self, *keys: str) -> None:
        for key in self.data:
            if key not in keys:
                raise self.error(key, unknown("key", key, keys))

    def get(self, key: str, kind: type[Kind], default: Kind | None = None) -> Kind:
        """Without a default, the key is required."""
        value = self.data.get(key, default)
        if value is None:
            raise self.error(key, "this key is required")
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            raise self.error(key, f"expected {_NOUNS[kind]}")
        return value

    def strings(self, key: str, default: list[str] | None = None) -> list[str]:
        values = self.get(key, list, default)
        if not all(isinstance(value, str) for value in values):
            raise self.error(key, "expected an array of strings")
        return values

    def number(self, key: str, most: int, default: int | None = None, *, least: int = 1) -> int:
        value = self.get(key, int, default)
        if not least <= value <= most:
            raise self.error(key, f"expected a number from {least} to {most}")
        return value

    def names(self, key: str, default: list[str] | None = None) -> list[str]:
        """An array of strings, in which `r0..r3` stands for four."""
        names = []
        for text in self.strings(key, default):
            found = _RANGE.fullmatch(text)
            if found and 0 <= int(found[4]) - int(found[2]) < _LONGEST_RANGE:
                names += [f"{found[1]}{n}{found[3]}" for n in range(int(found[2]), int(found[4]) + 1)]
            elif ".." in text:
                raise self.error(key, f"`{text}` is not a range such as `r0..r15`, of up to {_LONGEST_RANGE}")
            else:
                names.append(text)
        return names

    def check_word(self, key: str, word: str, pattern: str, expected: str) -> str:
        if not re.fullmatch(pattern, word, re.ASCII):
            raise self.error(key, f"`{word}` is not allowed here: expected {expected}")
        return word

    def word(self, key: str, pattern: str, expected: str) -> str:
        return self.check_word(key, self.get(key, str), pattern, expected)

    def keys(self, pattern: str, expected: str) -> list[str]:
        """Of a table whose keys the user chooses."""
        return [self.check_word(key, key, pattern, expected) for key in self.data]

    def table(self, key: str, *, is_required: bool = False) -> "Table":
        return Table(self.get(key, dict, None if is_required else {}), self.file, self._path(key))

    def tables(self, key: str) -> Iterator["Table"]:
        """They are counted from 1 in messages."""
        for number, entry in enumerate(self.get(key, list, []), 1):
            if not isinstance(entry, dict):
                raise self.error(f"{key}[{number}]", "expected a table")
            yield Table(entry, self.file, self._path(f"{key}[{number}]"))
