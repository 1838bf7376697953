"""Reads a target's registers, classes, subregister indices and masks."""

from itertools import accumulate, pairwise
from typing import NamedTuple

from mirls.table_builder.toolchain import Facts

from .library import (
    bits_at,
    call_for_pair,
    function_at,
    method,
    number,
    numbers_until,
    read,
    read_all,
    text_at,
    word,
)
from .machine import Machine

_RELATIVE_CLASS = "I4xI4xH5x?4xIIxxxxQxxB13x"
_RELATIVE_CLASS_BYTES = 64
_CLASS_POINTERS = 264  # In LLVM 22's TargetRegisterInfo.
_UNIT_BITS = 12


class Lists(NamedTuple):
    records: int
    register_count: int
    classes: int
    class_count: int
    unit_count: int
    unit_roots: int
    differences: int
    unit_lanes: int
    register_names: int
    class_names: int
    subregister_indices: int
    index_count: int
    encodings: int


class Class(NamedTuple):
    address: int
    name: str
    members: tuple[int, ...]
    is_allocatable: bool
    ts_flags: int
    lane_mask: int
    # A set of classes for the class itself, and then one for each of `indices`.
    class_sets: int
    indices: list[int]


class Registers:
    """What is the same on every subtarget."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.lists = Lists(*read(machine.layout.register_lists, machine.registers))
        self.classes = [self._read_class(each) for each in range(self.lists.class_count)]
        self.class_numbers = {each.address: place for place, each in enumerate(self.classes)} | {0: -1}

    def _read_class(self, place: int) -> Class:
        if self._machine.layout.has_relative_records:
            address = self.lists.classes + _RELATIVE_CLASS_BYTES * place
            members, name, count, is_allocatable, sets, indices, lanes, flags = read(_RELATIVE_CLASS, address)
            members, sets, indices = address + members, address + sets, address + indices
        else:
            address = word(word(self._machine.registers + _CLASS_POINTERS) + 8 * place)
            inner, sets, indices, lanes, flags = read("QQQQxxB", address)
            members, name, count, is_allocatable = read("Q8xIH7x?", inner)
        head = address, text_at(self.lists.class_names + name), read(f"{count}H", members)
        return Class(*head, is_allocatable, flags, lanes, sets, numbers_until(0, "H", indices))

    def classes_by_index(self, machine: Machine, slot: int) -> list[list[int]]:
        """What a method answers for each class and each subregister index but 0."""
        ask, numbers = function_at(method(machine.registers, slot), 3), self.class_numbers
        indices = range(1, self.lists.index_count)
        return [
            [numbers[ask(machine.registers, c.address, index)] for index in indices] for c in self.classes
        ]

    def facts(self) -> Facts:
        return self._register_facts() | self._class_facts() | self._mask_facts()

    def _class_set(self, owner: Class, place: int) -> int:
        count = self.lists.class_count
        return bits_at(owner.class_sets + (count + 31) // 32 * 4 * place, count)

    def _differences(self, start: int) -> list[int]:
        return numbers_until(0, "h", self.lists.differences + 2 * start)

    def _register_facts(self) -> Facts:
        lists = self.lists
        minimal, allocatable = [-1] * lists.register_count, [0] * lists.register_count
        subclasses = [self._class_set(each, 0) for each in self.classes]
        for place, each in enumerate(self.classes):
            for member in each.members:
                allocatable[member] |= each.is_allocatable
                if minimal[member] < 0 or subclasses[minimal[member]] >> place & 1:
                    minimal[member] = place
        roots = read_all("HH", lists.unit_roots, lists.unit_count)
        facts: Facts = {
            "register_names": ["noreg"],
            "registers": [[0, 0, -1, []]],
            "subregisters": [[[], []]],
            "superregisters": [[]],
            "unit_lanes": [[]],
            "unit_roots": [list(filter(None, pair)) for pair in roots],
        }
        records = read_all(self._machine.layout.register_record, lists.records, lists.register_count)
        for place, (name, below, above, indices, units, lanes) in enumerate(records[1:], 1):
            steps = [units & (1 << _UNIT_BITS) - 1, *self._differences(units >> _UNIT_BITS)]
            parts = list(accumulate(self._differences(below)))
            encoding = number("H", lists.encodings + 2 * place)
            facts["register_names"].append(text_at(lists.register_names + name).lower())
            facts["registers"].append([encoding, allocatable[place], minimal[place], steps])
            facts["subregisters"].append(
                [read(f"{len(parts)}H", lists.subregister_indices + 2 * indices), parts]
            )
            facts["superregisters"].append(list(accumulate(self._differences(above))))
            facts["unit_lanes"].append(read(f"{len(steps)}Q", lists.unit_lanes + 8 * lanes))
        return facts

    def _class_facts(self) -> Facts:
        parts = self.classes_by_index(self._machine, self._machine.layout.subregister_class_slot)
        rows, wholes = [], []
        for each in self.classes:
            members = sum(1 << member for member in set(each.members))
            sets = f"{members:x}", f"{self._class_set(each, 0):x}"
            rows.append([*sets, each.is_allocatable, each.ts_flags, each.lane_mask])
            wholes.append([[i, f"{self._class_set(each, at):x}"] for at, i in enumerate(each.indices, 1)])
        return {
            "class_names": [each.name for each in self.classes],
            "classes": rows,
            "class_order": [[b - a for a, b in pairwise((0, *each.members))] for each in self.classes],
            "subregister_classes": [[-1, *row] for row in parts],
            "super_classes": wholes,
            "index_names": ["none", *map(text_at, self._index_names())],
        }

    def _index_names(self) -> list[int]:
        layout, count = self._machine.layout, self.lists.index_count - 1
        names, offsets = read("QQ", self._machine.registers + layout.index_names)
        if layout.has_relative_records:
            return [names + offset for offset in read(f"{count}I", offsets)]
        return list(read(f"{count}Q", names))

    def _mask_facts(self) -> Facts:
        def pointers(slot: int) -> tuple[int, ...]:
            start, count = call_for_pair(method(self._machine.registers, slot), self._machine.registers)
            return read(f"{count}Q", start)

        layout = self._machine.layout
        return {
            "mask_names": [text_at(name).lower() for name in pointers(layout.mask_names_slot)],
            "masks": [
                f"{bits_at(each, self.lists.register_count):x}" for each in pointers(layout.masks_slot)
            ],
        }
