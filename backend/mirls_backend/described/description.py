"""What one description says that tables cannot hold."""

from mirls_backend.described.opcodes import DescribedOpcode, read_extended_opcodes
from mirls_backend.tables import Subtarget
from mirls_backend.toml.table import Table


class Description:
    def __init__(self, file: Table, opcodes: dict[str, DescribedOpcode], *, is_extension: bool) -> None:
        self.file = file.file.path
        self.opcodes = opcodes
        self.is_extension = is_extension
        self.selection = file.table("selection") if "selection" in file.data else None
        """Not validated until something is selected."""

    @classmethod
    def extending(cls, file: Table, tables: Subtarget) -> "Description":
        return cls(file, read_extended_opcodes(file, tables), is_extension=True)


def description_of(tables: Subtarget) -> Description | None:
    return tables.description if isinstance(tables.description, Description) else None
