"""The value of `vtype`, as the operand of a `vsetvli` spells it."""

from mirls_grammar.named_tuple import NamedTuple

_GROUPS = ("m1", "m2", "m4", "m8", "reserved", "mf8", "mf4", "mf2")


class Shape(NamedTuple):
    """Both as logarithms."""

    width: int
    grouping: int

    @classmethod
    def of(cls, width: int, grouping_code: int) -> "Shape":
        return cls(width, (grouping_code & 7 ^ 4) - 4)

    @property
    def ratio(self) -> int:
        """Of width to grouping. Shapes with the same ratio hold the same number of elements."""
        return self.width - self.grouping

    def __str__(self) -> str:
        return f"e{1 << self.width}, {_GROUPS[self.grouping]}"


class VectorType(NamedTuple):
    shape: Shape
    is_tail_agnostic: bool
    is_mask_agnostic: bool

    @classmethod
    def of(cls, value: int) -> "VectorType":
        return cls(Shape.of(3 + (value >> 3 & 7), value), bool(value & 64), bool(value & 128))

    def __str__(self) -> str:
        return f"{self.shape}, t{'ua'[self.is_tail_agnostic]}, m{'ua'[self.is_mask_agnostic]}"
