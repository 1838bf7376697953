"""What a decoder may know of the opcode."""

from collections.abc import Sequence

from mirls_grammar.named_tuple import NamedTuple


class Context(NamedTuple):
    operation: str
    bits: int
    element_bits: int
    sources: Sequence[str]
    """The names of the operands that hold its data. Memory is `mem`."""

    @property
    def elements(self) -> int:
        return self.bits // self.element_bits


def set_in(value: int, names: Sequence[str]) -> list[str]:
    """`names` has one for each bit, from the lowest."""
    return [name for bit, name in enumerate(names) if value >> bit & 1]
