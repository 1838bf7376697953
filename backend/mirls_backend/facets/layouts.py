"""Where an opcode keeps its immediates and addresses.

For a target whose operands follow from the opcode alone, this one facet feeds the default answers of `Roles`,
`Immediates` and `Accesses`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import TypeVar

from mirls_backend.facets import Facet
from mirls_backend.facets.limits import Limit
from mirls_backend.model import Target
from mirls_backend.tables import ImmediateRange, Opcode
from mirls_grammar.named_tuple import NamedTuple

T = TypeVar("T")
_NO_MEANINGS: Mapping[int, str] = {}
_compiled = cache(re.compile)


def between(least: int, most: int, step: int = 1, *, is_verified: bool = False) -> ImmediateRange:
    return ImmediateRange(least, most, step, is_verified)


def signed(bits: int, scale: int = 1) -> ImmediateRange:
    return between(-(scale << bits - 1), (scale << bits - 1) - scale, scale)


def unsigned(bits: int, scale: int = 1) -> ImmediateRange:
    return between(0, (scale << bits) - scale, scale)


def bit_pattern(bits: int) -> ImmediateRange:
    """For a field that compiler output spells both signed and unsigned."""
    return between(-(1 << bits - 1), (1 << bits) - 1)


class Field(NamedTuple):
    role: str = ""
    allowed: ImmediateRange | None = None
    """None keeps the probed range."""
    meanings: Mapping[int, str] | Callable[[int], str] = _NO_MEANINGS
    """A function is only ever given a value that is allowed."""
    limit: Limit | None = None
    """Where the values are not just those of `allowed`."""
    may_be_absent: bool = False
    """`$noreg` says that this register is not used."""
    offered: Sequence[int] = ()
    """What completion offers by meaning, less what is not allowed. By default, the keys of `meanings`."""
    unit: int = 1
    """The bytes that it counts, if it is a distance in memory."""


def names(*words: str) -> dict[int, str]:
    """The meanings of 0, 1 and so on."""
    return dict(enumerate(words))


class Address(NamedTuple):
    base: int
    displacement: int | None
    """None where the distance from the base is not a constant."""
    size: int | None
    data: int | None = None
    """The register that is loaded or stored, if the instruction does nothing else."""
    scale: int = 1
    """The bytes in one unit of the displacement."""
    directions: tuple[bool, bool] | None = None
    """Whether it is read and whether it is written, where the opcode's flags do not tell."""


class Layout(NamedTuple):
    fields: Mapping[int, Field] = {}
    addresses: tuple[Address, ...] = ()


BASE, INDEX = Field("base"), Field("index")
_ANY_FIELD, _NO_LAYOUT = Field(), Layout()


def by_name(opcode: Opcode, rows: Iterable[tuple[str, T]]) -> T | None:
    """The value of the first row whose pattern matches the whole name."""
    for pattern, value in rows:
        if _compiled(pattern).fullmatch(opcode.name):
            return value
    return None


def immediate_positions(opcode: Opcode) -> list[int]:
    """The operands that are neither registers nor branch targets."""
    return [
        index
        for index, operand in enumerate(opcode.operands)
        if operand.register_class is None and operand.kind != "pcrel"
    ]


def in_order(opcode: Opcode, fields: Sequence[Field] | None) -> dict[int, Field]:
    """Gives the fields to the opcode's immediates, from the first."""
    return dict(zip(immediate_positions(opcode), fields or (), strict=False))


class Layouts(Facet):
    """A target overrides `find`."""

    module = "layouts"

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._memo: dict[Opcode, Layout] = {}

    def find(self, opcode: Opcode) -> Layout:
        """Asked once for each of the target's own opcodes."""
        return Layout()

    def layout(self, opcode: Opcode) -> Layout:
        layout = self._memo.get(opcode)
        if layout is None:
            is_own = not (opcode.is_target_independent or opcode.is_pre_isel)
            layout = self._memo[opcode] = self.find(opcode) if is_own else _NO_LAYOUT
        return layout

    def field(self, opcode: Opcode, index: int) -> Field:
        return self.layout(opcode).fields.get(index, _ANY_FIELD)

    def position(self, opcode: Opcode, role: str) -> int | None:
        return next((i for i, field in self.layout(opcode).fields.items() if field.role == role), None)
