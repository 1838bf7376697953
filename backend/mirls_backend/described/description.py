"""One description: the file, and what it says that tables cannot hold."""

import tomllib
from pathlib import Path

from mirls_backend.described.opcodes import DescribedOpcode, read_extended_opcodes
from mirls_backend.described.toml_table import DescriptionError, Table
from mirls_backend.tables import Subtarget

FORMAT = 1


def read_file(path: Path) -> Table:
    try:
        file = Table(tomllib.loads(path.read_text(encoding="utf-8-sig")), str(path))
    except OSError as problem:
        raise DescriptionError(f"{path}: {str(problem.strerror).lower()}") from None
    except UnicodeError:
        raise DescriptionError(f"{path}: the file is not UTF-8 text") from None
    except RecursionError:
        raise DescriptionError(f"{path}: arrays and tables are nested too deeply") from None
    except ValueError as problem:
        raise DescriptionError(f"{path}: not valid TOML: {problem}") from None
    if "format" not in file.data:
        raise file.error("format", f"a description starts with `format = {FORMAT}`")
    if file.get("format", int) != FORMAT:
        raise file.error("format", f"this mirls reads format {FORMAT}")
    return file


class Description:
    def __init__(self, file: Table, opcodes: dict[str, DescribedOpcode], *, is_extension: bool) -> None:
        self.file = file.file
        self.opcodes = opcodes
        self.is_extension = is_extension
        self.selection = file.table("selection") if "selection" in file.data else None
        """Not validated until something is selected."""

    @classmethod
    def extending(cls, file: Table, tables: Subtarget) -> "Description":
        return cls(file, read_extended_opcodes(file, tables), is_extension=True)


def description_of(tables: Subtarget) -> Description | None:
    return tables.description if isinstance(tables.description, Description) else None
