"""Takes values from a TOML table, and reports each mistake with its key and cause."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypeVar

from mirls_backend.model.spelling import one_of, similar_names
from mirls_backend.toml.file import Keys, TomlFile

Kind = TypeVar("Kind")
Word = TypeVar("Word", bound=str)
_NOUNS = {str: "a string", int: "an integer", bool: "true or false", list: "an array", dict: "a table"}
_RANGE = re.compile(r"(\w*?)([0-9]{1,9})([A-Za-z_]*)\.\.\1([0-9]{1,9})\3", re.ASCII)
_LONGEST_RANGE = 4096


def dotted(keys: Keys) -> str:
    """Such as `registers[1].names`. Entries of an array are counted from 1."""
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def unknown(what: str, name: str, known: Collection[str]) -> str:
    similar = similar_names(name, known)
    return f"there is no {what} `{name}`" + (f"; did you mean {one_of(similar)}?" if similar else "")


class Table:
    def __init__(self, data: Mapping[str, object], file: TomlFile, keys: Keys = ()) -> None:
        self.data = data
        self.file = file
        self._keys = keys

    def holding(self, data: Mapping[str, object]) -> "Table":
        """Other values, whose mistakes are reported as this table's."""
        return Table(data, self.file, self._keys)

    def _keys_to(self, key: str) -> Keys:
        return (*self._keys, key) if key or key in self.data else self._keys

    def place(self, key: str = "") -> str:
        return f"{self.file.path}: {dotted(self._keys_to(key))}"

    def error(self, key: str, cause: str) -> Exception:
        """An empty key stands for the table itself."""
        return self.file.wrong_value(self._keys_to(key), cause)

    def allow(self, *keys: str) -> None:
        for key in self.data:
            if key not in keys:
                advice = "" if similar_names(key, keys) else f"; here it can be {one_of(keys)}"
                raise self.error(key, unknown("key", key, keys) + advice)

    def get(self, key: str, kind: type[Kind], default: Kind | None = None) -> Kind:
        """Without a default, the key is required."""
        value = self.data.get(key, default)
        if value is None:
            raise self.error(key, "this key is required")
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            raise self.error(key, f"`{key}` must be {_NOUNS[kind]}")
        return value

    def strings(self, key: str, default: list[str] | None = None) -> list[str]:
        values = self.get(key, list, default)
        if not all(isinstance(value, str) for value in values):
            raise self.error(key, f"`{key}` must be an array of strings")
        return values

    def number(self, key: str, most: int, default: int | None = None, *, least: int = 1) -> int:
        value = self.get(key, int, default)
        if not least <= value <= most:
            raise self.error(key, f"`{key}` must be a number from {least} to {most}")
        return value

    def choice(self, key: str, choices: Sequence[Word]) -> Word:
        for choice in choices:
            if self.data.get(key) == choice:
                return choice
        raise self.error(key, f"`{key}` must be {one_of(choices)}")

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
        return Table(self.get(key, dict, None if is_required else {}), self.file, (*self._keys, key))

    def tables(self, key: str) -> Iterator["Table"]:
        for index, entry in enumerate(self.get(key, list, [])):
            keys = (*self._keys, key, index)
            if not isinstance(entry, dict):
                raise self.file.wrong_value(keys, f"each of `{key}` must be a table")
            yield Table(entry, self.file, keys)
