"""Reads a TOML table so that every mistake is reported with its file, key and cause."""

from collections.abc import Collection, Iterator, Mapping
from typing import TypeVar

from mirls_backend.diagnostics import one_of, similar_names

Kind = TypeVar("Kind")
_NOUNS = {str: "a string", int: "an integer", bool: "true or false", list: "an array", dict: "a table"}


class DescriptionError(Exception):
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

    def table(self, key: str, *, is_required: bool = False) -> "Table":
        return Table(self.get(key, dict, None if is_required else {}), self.file, self._path(key))

    def tables(self, key: str) -> Iterator["Table"]:
        """They are counted from 1 in messages."""
        for number, entry in enumerate(self.get(key, list, []), 1):
            if not isinstance(entry, dict):
                raise self.error(f"{key}[{number}]", "expected a table")
            yield Table(entry, self.file, self._path(f"{key}[{number}]"))
