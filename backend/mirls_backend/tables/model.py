"""What the tables say of one register or class. Equality is identity."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .registers import RegisterFile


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


class Register:
    """A physical register. Sets of registers are integers with one bit for each register number."""

    __slots__ = (
        "__dict__",
        "_file",
        "bit",
        "dwarf_number",
        "encoding",
        "is_allocatable",
        "is_constant",
        "name",
        "number",
        "units",
    )
    _file: "RegisterFile"
    name: str  # As in MIR, without "$".
    number: int
    bit: int
    units: int  # Two registers overlap exactly when they share a unit.
    encoding: int
    dwarf_number: int | None
    is_constant: bool
    is_allocatable: bool

    @cached_property
    def subregisters(self) -> dict[str, "Register"]:
        """By index name."""
        return self._file.subregisters_of(self)

    @cached_property
    def with_subregisters(self) -> int:
        return self._file.with_subregisters_of(self)

    @cached_property
    def with_superregisters(self) -> int:
        return self._file.with_superregisters_of(self)

    @cached_property
    def aliases(self) -> int:
        """Every register that overlaps this one, itself included."""
        return self._file.aliases_of(self)

    @cached_property
    def classes(self) -> list["RegisterClass"]:
        """Every class that has it."""
        return self._file.classes_with(self)

    @cached_property
    def minimal_class(self) -> "RegisterClass | None":
        return self._file.minimal_class_of(self)

    @cached_property
    def unit_lane_masks(self) -> dict[int, int]:
        """Unit number to the lanes of this register that the unit holds."""
        return self._file.unit_lane_masks_of(self)

    def __repr__(self) -> str:
        return f"<register ${self.name}>"


class RegisterClass:
    __slots__ = (
        "__dict__",
        "_file",
        "is_allocatable",
        "is_scalable",
        "lane_mask",
        "llvm_name",
        "members",
        "name",
        "number",
        "size_bits",
        "spill_alignment",
        "spill_bytes",
        "subclasses",
        "ts_flags",
        "value_types",
    )
    _file: "RegisterFile"
    name: str  # As in MIR: lower case.
    llvm_name: str
    number: int
    members: int
    subclasses: int  # Bit set over class numbers, this class included.
    size_bits: int
    is_scalable: bool
    spill_bytes: int
    spill_alignment: int
    is_allocatable: bool
    ts_flags: int
    lane_mask: int
    value_types: tuple[str, ...]  # "i32", "v4f32", "nxv2i64", "Untyped", ...

    @cached_property
    def registers(self) -> tuple[Register, ...]:
        """In the order of the class's definition."""
        return self._file.registers_of(self)

    def contains(self, register: Register) -> bool:
        return self.members & register.bit != 0

    def has_subclass(self, other: "RegisterClass") -> bool:
        return self.subclasses >> other.number & 1 == 1

    def subclass_with(self, index: SubregisterIndex) -> "RegisterClass | None":
        """The largest subclass in which every register has this subregister."""
        return self._file.subclass_with(self, index)

    def subregister_class(self, index: SubregisterIndex) -> "RegisterClass | None":
        """The class of this class's subregisters at `index`."""
        return self._file.subregister_class(self, index)

    def __repr__(self) -> str:
        return f"<register class {self.name}>"


class RegisterBank:
    __slots__ = ("classes", "max_size_bits", "name", "number")
    name: str
    number: int
    max_size_bits: int
    classes: int  # Bit set over class numbers.

    def covers(self, register_class: RegisterClass) -> bool:
        return self.classes >> register_class.number & 1 == 1

    def __repr__(self) -> str:
        return f"<register bank {self.name}>"


class RegisterMask:
    __slots__ = ("name", "preserved")
    name: str
    preserved: int

    def __repr__(self) -> str:
        return f"<register mask {self.name}>"
