"""One target's registers, classes, subregister indices, banks and masks, decoded on demand."""

from __future__ import annotations

from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from mirls_backend.tables.model import SubregisterIndex, set_bits

if TYPE_CHECKING:
    from collections.abc import Iterable

    from mirls_backend.tables.names import TargetNames

# The facts that differ between subtargets and show in these objects.
REGISTER_FACETS = ("class_sizes", "index_sizes", "subclass_with", "dwarf_numbers", "constants", "banks")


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
    _file: RegisterFile
    name: str  # As in MIR, without "$".
    number: int
    bit: int
    units: int  # Two registers overlap exactly when they share a unit.
    encoding: int
    dwarf_number: int | None
    is_constant: bool
    is_allocatable: bool

    @cached_property
    def subregisters(self) -> dict[str, Register]:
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
    def classes(self) -> list[RegisterClass]:
        """Every class that has it."""
        return self._file.classes_with(self)

    @cached_property
    def minimal_class(self) -> RegisterClass | None:
        return self._file.minimal_class_of(self)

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
    _file: RegisterFile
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

    def has_subclass(self, other: RegisterClass) -> bool:
        return self.subclasses >> other.number & 1 == 1

    def subclass_with(self, index: SubregisterIndex) -> RegisterClass | None:
        """The largest subclass in which every register has this subregister."""
        return self._file.subclass_with(self, index)

    def subregister_class(self, index: SubregisterIndex) -> RegisterClass | None:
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


def bit_set(numbers: Iterable[int]) -> int:
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits


def _with_relatives(register: Register, distances: list[int]) -> int:
    bits, number = register.bit, register.number
    for distance in distances:
        bits |= 1 << number + distance
    return bits


class RegisterFile:
    """Shared by all subtargets that agree on the register facets."""

    def __init__(self, target: TargetNames, variants: dict[str, int]) -> None:
        self._target = target
        self._tables = target.tables
        self._variants = variants
        self._registers: dict[int, Register] = {}
        self._classes: dict[int, RegisterClass] = {}
        self._masks: dict[int, RegisterMask] = {}
        self._indices: dict[int, SubregisterIndex] = {}

    def _facet(self, name: str) -> Any:
        return self._tables.section(f"{name}#{self._variants[name]}")

    def register(self, name: str) -> Register | None:
        number = self._target.register_numbers.get(name)
        return self.register_at(number) if number else None

    def register_at(self, number: int) -> Register:
        register = self._registers.get(number)
        if register is None:
            register = self._registers[number] = Register()
            register._file = self
            register.name = self._target.register_names[number]
            register.number = number
            register.bit = 1 << number
            register.encoding, allocatable, _, unit_steps = self._tables.row("registers", number)
            register.is_allocatable = bool(allocatable)
            register.units = bit_set(accumulate(unit_steps))
            register.dwarf_number = self._facet("dwarf_numbers").get(str(number))
            register.is_constant = number in self._facet("constants")
        return register

    def register_class(self, name: str) -> RegisterClass | None:
        return self.optional_class(self._target.class_numbers.get(name, -1))

    def optional_class(self, number: int) -> RegisterClass | None:
        return None if number < 0 else self.class_at(number)

    def class_at(self, number: int) -> RegisterClass:
        found = self._classes.get(number)
        if found is None:
            found = self._classes[number] = RegisterClass()
            found._file = self
            found.number = number
            found.llvm_name = self._target.llvm_class_names[number]
            found.name = found.llvm_name.lower()
            row = self._tables.row("classes", number)
            members, subclasses, allocatable, found.ts_flags, found.lane_mask = row
            found.is_allocatable = bool(allocatable)
            found.members = int(members, 16)
            found.subclasses = int(subclasses, 16)
            sizes = self._facet("class_sizes")[number]
            found.size_bits, scalable, found.spill_bytes, found.spill_alignment, types = sizes
            found.is_scalable = bool(scalable)
            found.value_types = tuple(types.split())
        return found

    def classes_with(self, register: Register) -> list[RegisterClass]:
        place, bit = register.number // 8, 1 << register.number % 8
        return [
            self.class_at(number) for number, byte in enumerate(self._target.class_bytes(place)) if byte & bit
        ]

    def subregister_index(self, name: str) -> SubregisterIndex | None:
        number = self._target.index_numbers.get(name)
        return self.subregister_index_at(number) if number else None

    def subregister_index_at(self, number: int) -> SubregisterIndex | None:
        index = self._indices.get(number)
        if index is None and 0 < number < len(self._target.index_names):
            index = self._indices[number] = SubregisterIndex()
            index.name = self._target.index_names[number]
            index.number = number
            index.size_bits, index.offset_bits, index.lane_mask = self._facet("index_sizes")[number]
        return index

    @cached_property
    def banks(self) -> dict[str, RegisterBank]:
        banks = {}
        for number, (name, max_size_bits, classes) in enumerate(self._facet("banks")):
            bank = banks[name] = RegisterBank()
            bank.name = name
            bank.number = number
            bank.max_size_bits = max_size_bits
            bank.classes = int(classes, 16)
        return banks

    def register_mask(self, name: str) -> RegisterMask | None:
        number = self._target.mask_numbers.get(name)
        if number is None:
            return None
        if number not in self._masks:
            mask = self._masks[number] = RegisterMask()
            mask.name = name
            mask.preserved = int(self._tables.section("masks")[number], 16)
        return self._masks[number]

    def subregisters_of(self, register: Register) -> dict[str, Register]:
        indices, distances = self._tables.row("subregisters", register.number)
        names = self._target.index_names
        return {
            names[index]: self.register_at(register.number + distance)
            for index, distance in zip(indices, distances, strict=True)
        }

    def with_subregisters_of(self, register: Register) -> int:
        return _with_relatives(register, self._tables.row("subregisters", register.number)[1])

    def with_superregisters_of(self, register: Register) -> int:
        return _with_relatives(register, self._tables.row("superregisters", register.number))

    def aliases_of(self, register: Register) -> int:
        aliases = register.bit
        for unit in set_bits(register.units):
            for root in self._tables.row("unit_roots", unit):
                aliases |= self.register_at(root).with_superregisters
        return aliases

    def minimal_class_of(self, register: Register) -> RegisterClass | None:
        return self.optional_class(self._tables.row("registers", register.number)[2])

    def registers_of(self, register_class: RegisterClass) -> tuple[Register, ...]:
        return tuple(
            map(self.register_at, accumulate(self._tables.row("class_order", register_class.number)))
        )

    def subclass_with(self, register_class: RegisterClass, index: SubregisterIndex) -> RegisterClass | None:
        distances = self._tables.row(
            f"subclass_with#{self._variants['subclass_with']}", register_class.number
        )
        distance = distances[index.number] if index.number < len(distances) else None
        return None if distance is None else self.class_at(register_class.number + distance)

    def subregister_class(
        self, register_class: RegisterClass, index: SubregisterIndex
    ) -> RegisterClass | None:
        numbers = self._tables.row("subregister_classes", register_class.number)
        return self.optional_class(numbers[index.number] if index.number < len(numbers) else -1)

    def common_subclass(self, first: RegisterClass, second: RegisterClass) -> RegisterClass | None:
        return first if first is second else self._largest_of(first.subclasses & second.subclasses)

    def matching_super_class(
        self, whole: RegisterClass, part: RegisterClass, index: SubregisterIndex
    ) -> RegisterClass | None:
        candidates = self._tables.row("super_classes", part.number).get(str(index.number))
        if candidates is None:
            return None
        # A mode can take a subregister away from some of a class's members, as 32-bit x86 does.
        narrowed = self.subclass_with(whole, index)
        if narrowed is not None and whole.has_subclass(narrowed):
            whole = narrowed
        return self._largest_of(whole.subclasses & int(self._tables.row("class_sets", candidates), 16))

    def _largest_of(self, classes: int) -> RegisterClass | None:
        # Classes are numbered so that each comes before its subclasses.
        return self.optional_class((classes & -classes).bit_length() - 1)
