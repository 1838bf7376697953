"""What a fix does to a function. `source/edits.py` makes the text edits for it."""

from collections.abc import Sequence

from mirls_backend.model.block import Block, Instruction
from mirls_backend.model.operands import Operand
from mirls_backend.model.place import Place
from mirls_backend.model.types import LowLevelType
from mirls_backend.tables import Register, RegisterClass
from mirls_grammar.named_tuple import NamedTuple


class Replace(NamedTuple):
    place: Place
    new: Operand | str


class InsertOperands(NamedTuple):
    """After the opcode, so that the first of them becomes the operand at `position`."""

    instruction: Instruction
    position: int
    operands: Sequence[Operand | str]


class InsertLines(NamedTuple):
    """Instructions, before one that starts its line."""

    instruction: Instruction
    lines: Sequence[str]


class AddLiveIns(NamedTuple):
    block: Block
    registers: Sequence[Register]


class SetSuccessors(NamedTuple):
    block: Block
    weights: dict[Block, int | None]


class SetClass(NamedTuple):
    """Wherever the virtual register's class is written."""

    virtual: str
    register_class: RegisterClass


class SetType(NamedTuple):
    """Wherever the virtual register's type is written."""

    virtual: str
    type: LowLevelType


class Convert(NamedTuple):
    """Each of these inputs goes through a new instruction, into a new virtual register of that type."""

    instruction: Instruction
    indices: Sequence[int]
    opcode: str
    type: LowLevelType


class SetKey(NamedTuple):
    key: str
    value: str


Change = (
    Replace
    | InsertLines
    | InsertOperands
    | AddLiveIns
    | SetSuccessors
    | SetClass
    | SetType
    | Convert
    | SetKey
)


def change_flags(
    instruction: Instruction, index: int, *, add: tuple[str, ...] = (), remove: tuple[str, ...] = ()
) -> Replace:
    operand = instruction.register(index)
    assert operand is not None
    return Replace((instruction, index), operand.with_flags(add=add, remove=remove))
