"""What the builder's calls take and give."""

from mirls_backend.model import LowLevelType, VirtualRegister


class BuildError(ValueError):
    """A call that would have made wrong MIR. It has changed nothing."""

    def __init__(self, message: str, rule: str | None = None, operand: int | None = None) -> None:
        super().__init__(message)
        self.rule = rule
        """The checker's rule that objected, if one did."""
        self.operand = operand
        """The operand at fault, counting from 0 with the results first."""


class Register:
    """A virtual register. `str()` gives its name, so `f"killed {register}"` is an operand too."""

    __slots__ = ("_virtual",)

    def __init__(self, virtual: VirtualRegister) -> None:
        self._virtual = virtual

    @property
    def type(self) -> str | None:
        """Such as `s32` or `<2 x p0>`; None unless it is generic."""
        return str(self._virtual.type) if self._virtual.type else None

    @property
    def register_class(self) -> str | None:
        return self._virtual.register_class.name if self._virtual.register_class else None

    def __str__(self) -> str:
        return self._virtual.name

    def __repr__(self) -> str:
        return f"<Register {self}: {self.type or self.register_class}>"


Result = Register | str
"""A register to define, virtual or as `$r2d`; or the type or class of a new one, as `s32` or `gr64bit`."""


def of_type(type: LowLevelType) -> str:
    """A new generic register. The bare type would not do, since WebAssembly has a class named `i32`."""
    return f"_({type})"
