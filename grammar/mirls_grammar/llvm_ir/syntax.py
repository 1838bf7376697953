"""What IR is read into."""

from typing import NamedTuple


class IrError(Exception):
    """IR that is wrong or not supported. `line` counts from 1, and is 0 where no line is at fault."""

    def __init__(self, reason: str, line: int = 0) -> None:
        super().__init__(reason)
        self.line = line


class IrType(NamedTuple):
    kind: str
    """`array`, `vector`, `struct`, `packed`, or the type's own name: `i32`, `ptr`, `%struct.S`."""
    members: tuple["IrType", ...] = ()
    length: int = 0

    def __str__(self) -> str:
        members = ", ".join(map(str, self.members))
        return {
            "array": f"[{self.length} x {members}]",
            "vector": f"<{self.length} x {members}>",
            "struct": f"{{ {members} }}",
            "packed": f"<{{ {members} }}>",
        }.get(self.kind, self.kind)


VOID = IrType("void")
POINTER = IrType("ptr")


class IrValue(NamedTuple):
    kind: str
    """`local`, `global`, `integer`, `real`, `zero`, `undefined`, `vector`, `splat`, `aggregate`,
    `blockaddress` or `expression`."""
    text: str = ""
    """A name without its sigil or quotes, or a number as it is written. A `blockaddress`'s is its label."""
    elements: tuple["IrValue", ...] = ()
    """A `blockaddress` has one: its function."""
    expression: "IrInstruction | None" = None
    type: IrType = VOID
    attributes: tuple[str, ...] = ()


class IrInstruction(NamedTuple):
    opcode: str
    type: IrType
    """The one that is written apart from the operands (loaded, allocated, cast to); else the first's."""
    operands: tuple[IrValue, ...] = ()
    """A call's first is the callee, whose attributes are the call's own."""
    words: tuple[str, ...] = ()
    """Flags, attributes and the predicate; `...` for a call of a variadic function."""
    labels: tuple[str, ...] = ()
    """A branch's destinations, the default first for a `switch`; a `phi`'s predecessors."""
    alignment: int | None = None
    result: str | None = None
    line: int = 0
    indices: tuple[int, ...] = ()
    """The member that an `extractvalue` or an `insertvalue` names."""
    ordering: tuple[str, ...] = ()
    """What follows the operands of an access, or `fence`: the scope and the orderings."""


class IrHeader(NamedTuple):
    before: tuple[str, ...]
    """The linkage, the calling convention, and the result's attributes."""
    result: IrType
    parameters: tuple[IrValue, ...]
    """The `text` of one without a name is empty."""
    is_variadic: bool
    after: tuple[str, ...]


class IrBlock(NamedTuple):
    label: str | None
    line: int
    instructions: list[IrInstruction]


class Statement(NamedTuple):
    line: int
    text: str
