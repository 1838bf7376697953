"""What the registers and the stack hold at one point."""

from collections.abc import Mapping
from typing import Final

from mirls_backend.analyses.frame.registers import STACK_POINTER, Followed
from mirls_backend.analyses.frame.values import OTHER, UNKNOWN, Known, Value, either
from mirls_backend.model import Block
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


class Cell(NamedTuple):
    size: int
    """0 for a scalable register."""
    value: Value


class State:
    """Only `Machine` changes one, and never one that it has handed out."""

    __slots__ = ("cells", "entry", "followed", "values")

    def __init__(
        self, followed: Followed, entry: Block, values: list[Value], cells: Mapping[Known, Cell]
    ) -> None:
        self.followed: Final = followed
        self.entry: Final = entry
        """The first block of the function, or of the funclet that this point is in."""
        self.values = values
        """In the order of `followed.registers`."""
        self.cells = cells
        """By address, the saved registers and saved stack pointers. The rest of memory is not followed."""

    def copy(self) -> "State":
        return State(self.followed, self.entry, self.values[:], self.cells)

    @property
    def stack_pointer(self) -> Known:
        return self.values[STACK_POINTER]  # type: ignore[return-value]

    def value_of(self, register: Register) -> Value:
        place = self.followed.places.get(register)
        return OTHER if place is None else self.values[place]

    def stored_at(self, address: Known) -> Value:
        cell = self.cells.get(address)
        return cell.value if cell else OTHER

    def pointers(self) -> dict[Register, Known]:
        """The registers that point into the stack."""
        held = zip(self.followed.registers, self.values, strict=True)
        return {
            each: value for each, value in held if type(value) is Known and value.is_on_stack and each.bit
        }


def joined(first: State, second: State, stack_pointer: Known) -> State:
    """`first` itself if the other adds nothing."""
    values = first.values
    if values != second.values:
        values = [*map(either, values, second.values)]
        values[STACK_POINTER] = stack_pointer
    cells = first.cells if first.cells == second.cells else _common_cells(first.cells, second.cells)
    if stack_pointer != first.stack_pointer or stack_pointer != second.stack_pointer:
        # A back chain is at the stack pointer, wherever that is.
        top = first.cells.get(first.stack_pointer)
        if top and top == second.cells.get(second.stack_pointer):
            cells = {**cells, stack_pointer: top}
    is_same = values == first.values and cells == first.cells
    return first if is_same else State(first.followed, first.entry, values, cells)


def _common_cells(first: Mapping[Known, Cell], second: Mapping[Known, Cell]) -> dict[Known, Cell]:
    common = {address: cell for address, cell in first.items() if second.get(address) == cell}
    return common | {
        address: cell for address, cell in (*first.items(), *second.items()) if cell.value is UNKNOWN
    }
