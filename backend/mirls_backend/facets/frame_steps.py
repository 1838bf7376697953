"""The few kinds of step in which a target says what an instruction does to pointers and to the stack.

An instruction's steps happen in order. A register that it defines in no step gets some other value.
"""

from collections.abc import Callable, Sequence

from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple

SPARE = Register()
"""Holds a value from one step to the next."""
SPARE.name, SPARE.units, SPARE.bit, SPARE.is_constant = "spare", 0, 0, False


class Sum(NamedTuple):
    """`base + offset + other * factor + scaled * vscale`, where a missing register counts as 0."""

    base: Register | None
    offset: int = 0
    other: Register | None = None
    factor: int = 1
    scaled: int = 0

    def plus(self, distance: int) -> "Sum":
        return self._replace(offset=self.offset + distance)


class Assign(NamedTuple):
    target: Register
    value: Sum


class Compute(NamedTuple):
    """Is followed only if the source holds a number."""

    target: Register
    source: Register
    result: Callable[[int], int]


class Multiply(NamedTuple):
    target: Register
    first: Register
    second: Register


class Literal(NamedTuple):
    """Loads a number from the constant pool."""

    target: Register
    name: str


class Transfer(NamedTuple):
    """A load or a store."""

    is_store: bool
    register: Register | None
    """None unless a whole register is moved as it is."""
    address: Sum | None
    size: int | None
    """In bytes, which for a scalable register are multiplied by `vscale`."""
    is_scalable: bool = False


class Leave(NamedTuple):
    """Returns, or makes a tail call."""

    link: Register
    """It holds the address at which the caller goes on."""


Step = Assign | Compute | Multiply | Literal | Transfer | Leave
Steps = Sequence[Step]


def move(register: Register, distance: int) -> Assign:
    return Assign(register, Sum(register, distance))


def constant(register: Register, value: int) -> Assign:
    return Assign(register, Sum(None, value))


def in_a_row(is_store: bool, registers: Sequence[Register], start: Sum, size: int) -> list[Step]:
    """From the lowest address up. A load of the base comes last, so that the others still find it."""
    each = [Transfer(is_store, register, start.plus(n * size), size) for n, register in enumerate(registers)]
    return [*sorted(each, key=lambda step: not is_store and step.register is start.base)]


def pushes(pointer: Register, registers: Sequence[Register], size: int) -> list[Step]:
    """The first register goes to the lowest address."""
    return [move(pointer, -size * len(registers)), *in_a_row(True, registers, Sum(pointer), size)]


def pops(pointer: Register, registers: Sequence[Register], size: int) -> list[Step]:
    return [*in_a_row(False, registers, Sum(pointer), size), move(pointer, size * len(registers))]
