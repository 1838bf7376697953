"""GlobalISel's low-level types."""

from mirls_grammar.named_tuple import NamedTuple


class LowLevelType(NamedTuple):
    """`s32`, `f32`, `p0`, `<4 x i32>` or `<vscale x 2 x p0>`; `s0` is the type of tokens."""

    element_bits: int
    address_space: int | None = None
    lanes: int = 0
    """0 unless this is a vector; the least number for a scalable one."""
    is_scalable: bool = False
    kind: str = "s"
    """What the bits of a scalar element mean: `i`, `f` or `bf`; `s` leaves that open."""

    def __str__(self) -> str:
        element = (
            f"{self.kind}{self.element_bits}" if self.address_space is None else f"p{self.address_space}"
        )
        if not self.lanes:
            return element
        return f"<{'vscale x ' if self.is_scalable else ''}{self.lanes} x {element}>"

    @property
    def bits(self) -> int:
        """The least size, for a scalable vector."""
        return self.element_bits * (self.lanes or 1)

    @property
    def is_vector(self) -> bool:
        return self.lanes != 0

    @property
    def is_scalar(self) -> bool:
        return not self.lanes and self.address_space is None

    @property
    def is_pointer(self) -> bool:
        return not self.lanes and self.address_space is not None

    @property
    def element(self) -> "LowLevelType":
        """The type itself unless it is a vector."""
        return LowLevelType(self.element_bits, self.address_space, kind=self.kind) if self.lanes else self

    @property
    def without_kind(self) -> "LowLevelType":
        return self if self.kind == "s" else self._replace(kind="s")
