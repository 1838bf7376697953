"""A described target's registers, subregisters and classes, as table sections."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from mirls_backend.described.operands import is_built_in
from mirls_backend.tables.registers import bit_set
from mirls_backend.toml.table import Table, unknown
from mirls_grammar.named_tuple import NamedTuple

NAME = r"[a-z_][a-z0-9_]*", "lower-case letters, digits and `_`"
_CLASS_NAME = rf"(?![ipsf][0-9]+$|_$){NAME[0]}", f"{NAME[1]}, and not a type such as `s32`"
_TYPE = r"(v[1-9]\d{0,3})?[if][1-9]\d{0,4}|p\d{1,4}", "a type such as `i32`, `v4f32` or `p0`"
_WIDEST = 1 << 15
_ALL_LANES = (1 << 64) - 1


class _Index(NamedTuple):
    offset: int
    bits: int


class _Class(NamedTuple):
    name: str
    order: list[int]
    members: int
    bits: int
    spill_bytes: int
    is_allocatable: bool
    types: list[str]

    def has_subclass(self, other: "_Class") -> bool:
        return self.bits == other.bits and not other.members & ~self.members


class Registers:
    """Registers and subregister indices are numbered from 1, and each class comes before its subclasses."""

    def __init__(self, file: Table) -> None:
        self._indices = _read_indices(file.table("subregisters"))
        self._index_numbers = {name: number for number, name in enumerate(self._indices, 1)}
        self._places = dict(enumerate(self._indices.values(), 1))
        self._numbers: dict[str, int] = {}
        self._parts: dict[int, dict[int, int]] = {0: {}}
        """For each register, its subregisters by index."""
        self._constants: list[int] = []
        for entry in file.tables("registers"):
            self._read_registers(entry)
        table = file.table("classes", is_required=True)
        classes = [self._read_class(table, name) for name in table.keys(*_CLASS_NAME)]
        self._classes = sorted(classes, key=lambda each: -len(each.order))
        self.class_numbers = {each.name: number for number, each in enumerate(self._classes)}

    def numbers(self, table: Table, key: str, default: list[str] | None = None) -> list[int]:
        return [self.number(table, key, name) for name in table.names(key, default)]

    def number(self, table: Table, key: str, name: str) -> int:
        if name not in self._numbers:
            raise table.error(key, unknown("register", name, self._numbers))
        return self._numbers[name]

    def with_parts(self, numbers: Iterable[int]) -> int:
        return bit_set(part for number in numbers for part in (number, *self._parts[number].values()))

    def overlapping(self, numbers: Iterable[int]) -> int:
        parts = self.with_parts(numbers)
        return bit_set(number for number in self._parts if self.with_parts([number]) & parts)

    def covered_by(self, numbers: Iterable[int]) -> int:
        """These, their parts, and each register that consists of them."""
        found = self.with_parts(numbers)
        for number, parts in self._parts.items():
            is_whole = parts and all(found >> part & 1 for part in parts.values())
            sizes = {each.bits for each in self._classes if each.members >> number & 1}
            if is_whole and sizes and self._extent(parts) >= max(sizes):
                found |= 1 << number
        return found

    def _extent(self, indices: Iterable[int]) -> int:
        places = (self._places[index] for index in indices)
        return len({bit for offset, bits in places for bit in range(offset, offset + bits)})

    def _read_registers(self, entry: Table) -> None:
        entry.allow("names", "constant", "subregisters")
        names, table = entry.names("names"), entry.table("subregisters")
        columns = {}
        for index in table.data:
            if index not in self._indices:
                raise table.error(index, unknown("subregister index", index, self._indices))
            columns[index] = self.numbers(table, index)
            if len(columns[index]) != len(names):
                raise table.error(index, f"expected {len(names)} registers, one for each of `names`")
        for row, name in enumerate(names):
            entry.check_word("names", name, *NAME)
            if name in self._numbers or name in ("noreg", "_"):
                raise entry.error("names", f"the name `{name}` is taken")
            number = self._numbers[name] = len(self._numbers) + 1
            self._parts[number] = {}
            for index, column in columns.items():
                self._add_part(table, index, self._parts[number], column[row])
            self._constants += [number] * entry.get("constant", bool, False)

    def _add_part(self, table: Table, name: str, parts: dict[int, int], part: int) -> None:
        """The part's own parts are the whole's too, under the index for their place in it."""
        parts[self._index_numbers[name]] = part
        for index, inner in self._parts[part].items():
            place = _Index(self._indices[name].offset + self._places[index].offset, self._places[index].bits)
            outer = next((number for number, each in self._places.items() if each == place), None)
            if outer is None:
                needed = f"{{ offset = {place.offset}, bits = {place.bits} }}"
                raise table.error(name, f"these have subregisters too, so `[subregisters]` needs `{needed}`")
            parts.setdefault(outer, inner)

    def _read_class(self, table: Table, name: str) -> _Class:
        entry = table.table(name)
        entry.allow("registers", "bits", "spill_bytes", "allocatable", "types")
        if is_built_in(name):
            raise table.error(name, f"`{name}` is a built-in kind of operand")
        order = list(dict.fromkeys(self.numbers(entry, "registers")))
        if not order:
            raise entry.error("registers", "a class needs a register")
        bits = entry.number("bits", _WIDEST)
        types = entry.strings("types", [f"i{bits}"])
        for type in types:
            entry.check_word("types", type, *_TYPE)
        spill_bytes = entry.number("spill_bytes", _WIDEST, (bits + 7) // 8)
        is_allocatable = entry.get("allocatable", bool, True)
        return _Class(name, order, bit_set(order), bits, spill_bytes, is_allocatable, types)

    def sections(self) -> dict[str, Any]:
        lanes = _lane_masks(self._places)
        sizes = [[place.bits, place.offset, lanes[index]] for index, place in self._places.items()]
        return {
            "register_names": " ".join(["noreg", *self._numbers]),
            "index_names": " ".join(["none", *self._indices]),
            "index_sizes#0": [None, *sizes],
            "constants#0": self._constants,
            "dwarf_numbers#0": {},
            "banks#0": [],
            **self._register_sections(lanes),
            **self._class_sections(lanes),
        }

    def _register_sections(self, lanes: dict[int, int]) -> dict[str, Any]:
        leaves = [number for number, parts in self._parts.items() if number and not parts]
        units = {leaf: unit for unit, leaf in enumerate(leaves)}
        rows, unit_lanes, wholes = [], [], {number: list[int]() for number in self._parts}
        for number, parts in self._parts.items():
            own = {units[part]: lanes[index] for index, part in parts.items() if part in units}
            own |= {units[number]: _ALL_LANES} if number in units else {}
            classes = [each for each in self._classes if each.members >> number & 1]
            smallest = min(classes, key=lambda each: (-each.bits, len(each.order)), default=None)
            minimal = self.class_numbers[smallest.name] if smallest else -1
            rows.append([0, any(each.is_allocatable for each in classes), minimal, _steps(sorted(own))])
            unit_lanes.append([own[unit] for unit in sorted(own)])
            for part in parts.values():
                wholes[part].append(number - part)
        return {
            "registers": rows,
            "unit_lanes": unit_lanes,
            "unit_roots": [[leaf] for leaf in leaves],
            "subregisters": [
                [list(parts), [part - number for part in parts.values()]]
                for number, parts in self._parts.items()
            ],
            "superregisters": list(wholes.values()),
        }

    def _class_sections(self, lanes: dict[int, int]) -> dict[str, Any]:
        classes, indices = self._classes, range(len(self._indices) + 1)
        parts = [[self._parts_at(each, index) for index in indices] for each in classes]

        def holds(holder: _Class, registers: int) -> bool:
            return bool(registers) and not registers & ~holder.members

        rows, subclass_with, subregister_classes, super_classes, class_sets = [], [], [], [], list[str]()
        for number, each in enumerate(classes):
            below = [other for other, candidate in enumerate(classes) if each.has_subclass(candidate)]
            lane_mask = 0
            for index in {index for register in each.order for index in self._parts[register]}:
                lane_mask |= lanes[index]
            rows.append([f"{each.members:x}", f"{bit_set(below):x}", each.is_allocatable, 0, lane_mask or 1])
            able = ([other for other in (number, *below) if parts[other][index]] for index in indices)
            subclass_with.append([found[0] - number if found else None for found in able])
            holders = (
                [n for n, holder in enumerate(classes) if holds(holder, found)] for found in parts[number]
            )
            subregister_classes.append([max(found, default=-1) for found in holders])
            super_classes.append({str(index): len(class_sets) + index for index in indices})
            for index in indices:
                class_sets.append(f"{bit_set(n for n, own in enumerate(parts) if holds(each, own[index])):x}")
        return {
            "class_names": " ".join(self.class_numbers),
            "classes": rows,
            "class_order": [_steps(each.order) for each in classes],
            "class_sizes#0": [
                [
                    each.bits,
                    False,
                    each.spill_bytes,
                    each.spill_bytes & -each.spill_bytes,
                    " ".join(each.types),
                ]
                for each in classes
            ],
            "largest_legal#0": [0] * len(classes),
            "subclass_with#0": subclass_with,
            "subregister_classes": subregister_classes,
            "super_classes": super_classes,
            "class_sets": class_sets,
        }

    def _parts_at(self, register_class: _Class, index: int) -> int:
        """The members' subregisters at an index; 0 unless every member has one."""
        parts = [self._parts[register].get(index, 0) for register in register_class.order]
        return bit_set(parts) if all(parts) else 0


def _read_indices(table: Table) -> dict[str, _Index]:
    indices = {}
    for name in table.keys(*NAME):
        entry = table.table(name)
        entry.allow("offset", "bits")
        indices[name] = _Index(entry.number("offset", _WIDEST, 0, least=0), entry.number("bits", _WIDEST))
    return indices


def _lane_masks(places: dict[int, _Index]) -> dict[int, int]:
    """A lane is a run of bits that no index divides."""
    edges = sorted({edge for offset, bits in places.values() for edge in (offset, offset + bits)})
    lanes = [edge for edge in edges if any(0 <= edge - offset < bits for offset, bits in places.values())]
    return {
        index: bit_set(lane for lane, start in enumerate(lanes) if 0 <= start - offset < bits)
        for index, (offset, bits) in places.items()
    }


def _steps(numbers: list[int]) -> list[int]:
    return [after - before for before, after in pairwise([0, *numbers])]
