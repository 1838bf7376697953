"""A file of a target's data: a description, or the selection data that mirls ships."""

from pathlib import Path

from mirls_backend.tables import TablesError
from mirls_backend.toml.file import Keys, TomlFile
from mirls_backend.toml.table import Table, dotted

FORMAT = 1


class DescriptionError(TablesError):
    """A mistake in a target's data. The message starts with the file and the key."""


class DescriptionFile(TomlFile):
    def wrong_value(self, keys: Keys, cause: str) -> DescriptionError:
        return DescriptionError(f"{self.path}: {dotted(keys)}: {cause}")

    def unreadable(self, line: int | None, cause: str) -> DescriptionError:
        return DescriptionError(f"{self.path}:{line}: {cause}" if line else f"{self.path}: {cause}")


def read_file(path: Path) -> Table:
    file = DescriptionFile(str(path))
    top = Table(file.read(), file)
    if "format" not in top.data:
        raise top.error("format", f"a description starts with `format = {FORMAT}`")
    if top.get("format", int) != FORMAT:
        raise top.error("format", f"this mirls reads format {FORMAT}")
    return top
