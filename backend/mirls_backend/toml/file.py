"""Reads a TOML file. `tomllib` is imported only then, since most runs have no file to read."""

import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

Keys = tuple[str | int, ...]
"""The way to a value from the top of the file. A number is an index in an array."""


class TomlFile(ABC):
    """Each kind of file has its own exception, and its own way to say where a mistake is."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._text = ""

    @abstractmethod
    def wrong_value(self, keys: Keys, cause: str) -> Exception: ...

    @abstractmethod
    def unreadable(self, line: int | None, cause: str) -> Exception:
        """The line is None if the fault is with the whole file."""

    def read(self, text: str | None = None) -> dict[str, Any]:
        """`text` stands in for what the file holds."""
        import tomllib

        try:
            self._text = Path(self.path).read_text(encoding="utf-8-sig") if text is None else text
            return tomllib.loads(self._text)
        except OSError as problem:
            raise self.unreadable(None, str(problem.strerror).lower()) from None
        except UnicodeError:
            raise self.unreadable(None, "the file is not UTF-8 text") from None
        except RecursionError:
            raise self.unreadable(None, "arrays and tables are nested too deeply") from None
        except ValueError as problem:
            place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", str(problem))
            line = int(place[1]) if place and place[1] else self._text.rstrip().count("\n") + 1
            words = str(problem)[: place.start() if place else None]
            raise self.unreadable(line, f"not valid TOML: {words}") from None

    def line_of(self, keys: Keys) -> int:
        """`tomllib` keeps no places, so this finds the shortest start of the file that holds the value."""
        lines = self._text.split("\n")
        first = 1
        for count in range(1, len(lines) + 1):
            value: Any = values_in("\n".join(lines[:count]) + "\n")
            if value is None:
                continue
            try:
                for key in keys:
                    value = value[key]
            except LookupError:
                first = count + 1
            else:
                return next((n for n in range(first, count + 1) if str(keys[-1]) in lines[n - 1]), first)
        return 1


def values_in(text: str) -> dict[str, Any] | None:
    """None if the text is not TOML."""
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None
