"""The few sets of registers in which pressure is counted, and the room that a value takes in them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import ClassVar, Final

from mirls_backend.facets import Facet
from mirls_backend.model import Function, Target, VirtualRegister
from mirls_backend.tables import Register, RegisterBank, RegisterClass, SubregisterIndex, set_bits

WHOLE = 840
"""The room of one register. Up to eight values can share it evenly."""


class PressureSet:
    """Registers that do not overlap. Every other register is counted by those of them that it overlaps."""

    def __init__(self, name: str, registers: Iterable[Register], *, has_limit: bool = True) -> None:
        self.name: Final = name
        self.has_limit: Final = has_limit
        self.registers: Final[list[Register]] = []
        self.units = 0
        self._by_unit: dict[int, Register] = {}
        for register in registers:
            if not register.units & self.units:
                self.registers.append(register)
                self.units |= register.units
                self._by_unit.update(dict.fromkeys(set_bits(register.units), register))

    def overlapping(self, register: Register) -> list[Register]:
        return [*dict.fromkeys(self._by_unit[unit] for unit in set_bits(register.units & self.units))]


class Footprint:
    """How a register is counted. Its `lanes` are a bit for each part that can be live on its own."""

    def __init__(self, home: PressureSet | None, lanes: int, sample: Register | None = None) -> None:
        self.home: Final = home
        """The set that it is shown with. Flags and the like have none."""
        self.lanes: Final = lanes
        self._sample = sample
        self._costs: list[tuple[PressureSet, int, int]] = []
        self._rooms: dict[int, Mapping[PressureSet, int]] = {}

    def charge(self, where: PressureSet, lanes: int, room: int = WHOLE) -> None:
        self._costs.append((where, lanes, room))

    def room(self, live: int) -> Mapping[PressureSet, int]:
        if live not in self._rooms:
            rooms = self._rooms[live] = Counter[PressureSet]()
            for where, lanes, room in self._costs:
                rooms[where] += room if lanes & live else 0
        return self._rooms[live]

    def lanes_at(self, index: SubregisterIndex) -> tuple[int, int]:
        """Those that the subregister has a part of, and those that it has all of."""
        part = self._sample.subregisters.get(index.name) if self._sample else None
        if not (part and self._sample and self.home) or self.lanes == 1:
            return self.lanes, 0
        touched = covered = 0
        for lane, register in enumerate(self.home.overlapping(self._sample)):
            touched |= bool(register.units & part.units) << lane
            covered |= (not register.units & self._sample.units & ~part.units) << lane
        return touched, covered


class Pressure(Facet):
    """By default, classes that overlap make one set, which is named after the largest."""

    module = "pressure"

    is_allocated: ClassVar[bool] = True
    """False where virtual registers stay to the end, so that there is no limit."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._of_classes: dict[RegisterClass, Footprint] = {}
        self._of_banks: dict[tuple[RegisterBank, int], Footprint] = {}
        self._of_holders: dict[Register, Footprint] = {}
        self._holders: dict[Register, list[Register]] = {}
        self.unassigned: Final = PressureSet("no bank", (), has_limit=False)
        self._of_unassigned = Footprint(self.unassigned, 1)
        self._of_unassigned.charge(self.unassigned, 1)

    def named(self) -> Mapping[str, str]:
        """What engineers call the sets, each with the class of its registers.

        A set may lie within an earlier one. It is then shown for the values that have to stay in it.
        """
        return {}

    def budget(self, function: Function, registers: PressureSet) -> Sequence[Register]:
        """Those of the set that the function could use if none were reserved."""
        return registers.registers

    @cached_property
    def sets(self) -> list[PressureSet]:
        named = ((name, self.tables.register_class(of)) for name, of in self.named().items())
        sets = [PressureSet(name, found.registers) for name, found in named if found]
        taken = reduce(or_, (each.units for each in sets), 0)
        usable = [each for each in self._classes if each.members & ~self.tables.reserved]
        left = [each for each in usable if not self._first_of(each.members).units & taken]
        derived = {
            each: PressureSet(each.llvm_name, each.registers, has_limit=self.is_allocated) for each in left
        }
        for each in sorted(left, key=lambda each: (-len(derived[each].registers), -each.size_bits)):
            if not derived[each].units & taken:
                sets.append(derived[each])
                taken |= derived[each].units
        return [*sets, self.unassigned]

    @cached_property
    def _classes(self) -> list[RegisterClass]:
        classes = filter(None, map(self.tables.register_class, self.tables.register_class_names))
        return [each for each in classes if each.is_allocatable and each.members]

    def _first_of(self, registers: int) -> Register:
        return self.tables.register_at(next(set_bits(registers)))

    def holders(self, register: Register) -> list[Register]:
        """The registers under whose names a physical one is followed: `$rax` for `$al`, two for a pair."""
        if register not in self._holders:
            found = next(filter(None, (each.overlapping(register) for each in self.sets)), None)
            around = map(self.tables.register_at, set_bits(register.with_superregisters))
            self._holders[register] = found or [max(around, key=lambda each: each.units.bit_count())]
        return self._holders[register]

    def of_holder(self, holder: Register) -> Footprint:
        """Its lanes are its units."""
        if holder not in self._of_holders:
            sets = [each for each in self.sets if each.units & holder.units]
            footprint = self._of_holders[holder] = Footprint(sets[0] if sets else None, holder.units)
            for where in sets:
                for register in where.overlapping(holder):
                    footprint.charge(where, register.units)
        return self._of_holders[holder]

    def of_virtual(self, virtual: VirtualRegister) -> Footprint:
        if virtual.register_class:
            return self.of_class(virtual.register_class)
        if not virtual.bank:
            return self._of_unassigned
        key = virtual.bank, virtual.type.bits if virtual.type else 0
        if key not in self._of_banks:
            self._of_banks[key] = self.of_bank(*key)
        return self._of_banks[key]

    def of_bank(self, bank: RegisterBank, bits: int) -> Footprint:
        """As in the bank's narrowest class that is wide enough, or else in its widest."""
        classes = [each for each in self._classes if bank.covers(each)]
        if not classes:
            return self._of_unassigned
        widest = max(classes, key=lambda each: each.size_bits)

        def rank(each: RegisterClass) -> tuple[int, int, int, int]:
            straddles = len(self._touched_by(each)) > len(self._touched_by(widest))
            return straddles, each.size_bits, self.of_class(each).lanes, -each.members.bit_count()

        return self.of_class(
            min((each for each in classes if each.size_bits >= bits), key=rank, default=widest)
        )

    def of_class(self, register_class: RegisterClass) -> Footprint:
        if register_class not in self._of_classes:
            self._of_classes[register_class] = self._footprint_in(register_class)
        return self._of_classes[register_class]

    def _members(self, register_class: RegisterClass) -> list[Register]:
        usable = register_class.members & ~self.tables.reserved or register_class.members
        return [*map(self.tables.register_at, set_bits(usable))]

    def _touched_by(self, register_class: RegisterClass) -> list[PressureSet]:
        units = reduce(or_, (member.units for member in self._members(register_class)), 0)
        return [each for each in self.sets if each.units & units]

    def _footprint_in(self, register_class: RegisterClass) -> Footprint:
        members, touched = self._members(register_class), self._touched_by(register_class)
        if not touched:
            return Footprint(None, 1)
        # A class that may go to either of two sets is counted in the first.
        sets = [each for each in touched if all(member.units & each.units for member in members)]
        *_, home = sets = sets or touched[:1]
        sample = max(members, key=lambda member: len(home.overlapping(member)))
        parts = home.overlapping(sample)
        footprint = Footprint(home, (1 << len(parts)) - 1, sample)
        for where in sets:
            room = WHOLE // min(_sharing(where, members))
            for register in where.overlapping(sample):
                lanes = sum(1 << lane for lane, part in enumerate(parts) if part.units & register.units)
                footprint.charge(where, lanes, room)
        return footprint


def _sharing(where: PressureSet, members: list[Register]) -> Iterator[int]:
    """How many of the members fit side by side in each register of the set, as two singles do in a double."""
    inside: dict[Register, set[int]] = {}
    for member in members:
        registers = where.overlapping(member)
        if len(registers) > 1:
            yield 1
        elif registers:
            inside.setdefault(registers[0], set()).add(member.units)
    yield from map(len, inside.values())
