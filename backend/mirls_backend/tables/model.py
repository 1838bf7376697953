"""Small values that the tables are made of."""

from collections.abc import Iterator

from mirls_grammar.named_tuple import NamedTuple


class TablesError(Exception):
    """Tables are missing, damaged or cannot be built. The message is meant for the user."""


def set_bits(bits: int) -> Iterator[int]:
    """The numbers in a bit set, in ascending order."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class Intrinsic(NamedTuple):
    name: str  # With "llvm." and without overload suffixes.
    accesses_memory: bool
    is_convergent: bool


class ImmediateRange(NamedTuple):
    min: int
    max: int
    step: int
    is_verified: bool  # llc's verifier rejects other values; otherwise the encoder mangles them silently.


class SubregisterIndex:
    __slots__ = ("lane_mask", "name", "number", "offset_bits", "size_bits")
    name: str
    number: int
    size_bits: int  # 65535, as in LLVM, when there is no one size.
    offset_bits: int  # 65535 when the bits are not contiguous.
    lane_mask: int

    def __repr__(self) -> str:
        return f"<subregister index {self.name}>"
