"""The names that llc gives in assembly to blocks, pool entries and globals."""

import re

from mirls_backend.model import (
    BlockOperand,
    ConstantIndex,
    ExternalSymbol,
    Function,
    GlobalAddress,
    JumpTableIndex,
    McSymbol,
    Operand,
    Symbolic,
)
from mirls_backend.model.compilation import llc_flag, module_flag
from mirls_grammar.text import line_around

# By the `m:` of the data layout: what starts a global's name, and what a private one's.
_PREFIXES = {"e": ("", ".L"), "o": ("_", "L"), "w": ("", ".L"), "x": ("_", "L"), "m": ("", "$")}
_PLAIN_NAME = r"[A-Za-z_.][\w.]*"
# These are decorated on Windows, or reached through a stub.
_RESPELLING = r"\b(x86_(std|fast|vector|reg)callcc|dllimport)\b"
_REPLACEABLE = r"\b(declare|external|private|internal|weak\w*|linkonce\w*|common|hidden|protected)\b"


class Unprintable(Exception):
    """What llc would print is not certain."""


class Symbols:
    """`number` is the function's place among those of its file, which llc puts in local labels."""

    def __init__(self, function: Function, number: int) -> None:
        self.function = function
        self.number = number

    def name(self, operand: Operand) -> str:
        """With no offset, and nothing for the operand's target flags."""
        function, (ordinary, private) = self.function, self._prefixes()
        if isinstance(operand, BlockOperand) and operand.number in function.blocks_by_number:
            position = function.positions[function.blocks_by_number[operand.number]]
            return f"{private}BB{self.number}_{position}"
        if isinstance(operand, JumpTableIndex) and operand.name in function.header.jump_tables:
            return f"{private}JTI{self.number}_{[*function.header.jump_tables].index(operand.name)}"
        if isinstance(operand, ConstantIndex):
            return f"{private}CPI{self.number}_{self._constant_number(operand)}"
        if isinstance(operand, ExternalSymbol):
            return ordinary + _plain(operand.name[1:])
        if isinstance(operand, GlobalAddress):
            name = _plain(operand.name[1:])
            is_private = self._is_private(name)
            # In Mach-O it starts with `L` or `l`, by its section.
            if is_private and "m:o" in self._layout:
                raise Unprintable
            return private * is_private + ordinary + name
        if isinstance(operand, McSymbol) and (
            found := re.fullmatch(r"<mcsymbol ([\w.][\w.$]*)>", operand.name)
        ):
            return found[1]
        raise Unprintable

    def address(self, operand: Operand) -> str:
        """With its offset, as in `table+8`."""
        offset = operand.offset if isinstance(operand, Symbolic) else 0
        return self.name(operand) + (f"{offset:+}" if offset else "")

    @property
    def private_prefix(self) -> str:
        return self._prefixes()[1]

    @property
    def _layout(self) -> str:
        module = self.function.module
        return (module and module.data_layout) or self.function.target.tables.data_layout

    def _prefixes(self) -> tuple[str, str]:
        mangling = re.search(r"\bm:(\w)", self._layout)
        if (prefixes := _PREFIXES.get(mangling[1] if mangling else "e")) is None:
            raise Unprintable
        return prefixes

    def _constant_number(self, operand: ConstantIndex) -> int:
        """llc merges equal constants, and on Windows names them by their value."""
        constants, tables = self.function.header.constants, self.function.target.tables
        if operand.name not in constants or tables.os == "windows":
            raise Unprintable
        return [*dict.fromkeys(constants.values())].index(constants[operand.name])

    def declaration(self, name: str) -> str:
        """The IR's line for a global, less its name; empty if there is none."""
        module = self.function.module
        if module is None or (span := module.globals.get(name)) is None:
            return ""
        return line_around(module.code, span.start).of(module.code).replace(f"@{name}", "", 1)

    @property
    def is_shared_library(self) -> bool:
        function = self.function
        return llc_flag(function, "relocation-model") == "pic" and not module_flag(function, "PIE Level")

    def _is_private(self, name: str) -> bool:
        linkage = re.split(r"\(|\b(?:global|constant|alias|ifunc)\b", self.declaration(name))[0]
        # There, a definition that nothing can replace gets a second, local name.
        has_local_alias = (
            self.is_shared_library and "dso_local" in linkage and not re.search(_REPLACEABLE, linkage)
        )
        if has_local_alias or re.search(_RESPELLING, linkage):
            raise Unprintable
        return "private" in linkage.split()


def _plain(name: str) -> str:
    """Other names are quoted or escaped, in ways that depend on the target."""
    if not re.fullmatch(_PLAIN_NAME, name, re.ASCII):
        raise Unprintable
    return name
