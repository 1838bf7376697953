"""Registers, classes, indices, masks and banks, with all that TableGen infers of them."""

import re
from itertools import accumulate, pairwise
from typing import Any

from mirls.table_builder.toolchain import Facts
from mirls_backend.tables.model import TablesError
from mirls_backend.tables.registers import bit_set

from .generated import Generated, bit_set_of, by_mode, items, lane_masks, number_rows, numbers, rows

_UNIT_BITS = 12
_NO_SIZE = 65535
# Where LLVM prints a value type otherwise than its enumeration spells it.
_TYPE_NAMES = {"untyped": "Untyped"}


class Registers:
    """Numbers are LLVM's own. `facts` is as `dumper/target.cpp` gives it."""

    def __init__(self, target: str, code: Generated) -> None:
        self._target, self._code = target, code
        listed = code.text.partition("NoRegister,")[2].partition("NUM_TARGET_REGS")[0]
        self.records = ["", *re.findall(r"(\w+) = \d+", listed)]
        """The name of each register in TableGen."""
        self.numbers = {name: number for number, name in enumerate(self.records) if name}
        self.names = ["noreg", *(name.lower() for name in self.records[1:])]
        self.classes: list[str] = re.findall(r"\n  (\w+)RegClassID = \d+", code.text)
        self.class_numbers = {name: number for number, name in enumerate(self.classes)}
        self.indices = ["none", *re.findall(r'"(\w+)"', code.body("SubRegIndexNameTable"))]
        self._descriptors = number_rows(code.body(f"{target}RegDesc"))
        if len(self._descriptors) != len(self.names) or not self.classes:
            raise TablesError("llvm-tblgen described the registers in a form that mirls does not know")
        self.orders = [self._listed(name) for name in self.classes]
        self.is_allocatable = [
            next(item for item in row if item in ("true", "false")) == "true"
            for row in rows(code.body(f"{target}MCRegisterClasses"))
        ]
        masks = (code.body(f"{name}SubClassMask").strip().split("\n") for name in self.classes)
        self.subclasses, self._super_classes = zip(*map(self._relatives, masks), strict=True)
        self.constants = [number for number, row in enumerate(self._descriptors) if row[6:7] == [1]]
        names = re.findall(r"uint32_t (\w+)_RegMask\[\] = ", code.text)
        self.masks = {name.lower(): bit_set_of(code.body(f"{name}_RegMask")) for name in names}
        self.saved = {name.lower(): self._listed(f"{name}_SaveList") for name in names}
        self.facts: Facts = {
            "mask_names": list(self.masks),
            "masks": [f"{bits:x}" for bits in self.masks.values()],
            "index_names": self.indices,
            **self._register_facts(),
            **self._class_facts(),
        }

    def _listed(self, array: str) -> list[int]:
        return [self.numbers[name] for name in items(self._code.body(array)) if name in self.numbers]

    def _relatives(self, lines: list[str]) -> tuple[int, list[list[Any]]]:
        """A class's subclasses, and for each index the classes whose parts there are in it."""
        wholes = [[self.indices.index(line.split()[-1]), f"{bit_set_of(line):x}"] for line in lines[1:]]
        return bit_set_of(lines[0]), wholes

    def _register_facts(self) -> Facts:
        code, target = self._code, self._target
        steps = numbers(code.body(f"{target}RegDiffLists"))
        indices = numbers(code.body(f"{target}SubRegIdxLists").replace("/* dummy */", ""))
        lanes = lane_masks(code.body(f"{target}LaneMaskLists"))
        encodings = numbers(code.body(f"{target}RegEncodingTable"))
        minimal, allocatable = [-1] * len(self.names), [0] * len(self.names)
        for number, order in enumerate(self.orders):
            for member in order:
                allocatable[member] |= self.is_allocatable[number]
                if minimal[member] < 0 or self.subclasses[minimal[member]] >> number & 1:
                    minimal[member] = number

        def steps_at(start: int) -> list[int]:
            return steps[start : steps.index(0, start)]

        facts: Facts = {
            "registers": [[0, 0, -1, []]],
            "subregisters": [[[], []]],
            "superregisters": [[]],
            "unit_lanes": [[]],
        }
        for number, (_, below, above, named, units, masks, *_) in enumerate(self._descriptors[1:], 1):
            start, first = divmod(units, 1 << _UNIT_BITS)
            unit_steps, parts = [first, *steps_at(start)], list(accumulate(steps_at(below)))
            facts["registers"].append([encodings[number], allocatable[number], minimal[number], unit_steps])
            facts["subregisters"].append([indices[named : named + len(parts)], parts])
            facts["superregisters"].append(list(accumulate(steps_at(above))))
            facts["unit_lanes"].append(lanes[masks : masks + len(unit_steps)])
        roots = [[self.numbers[name] for name in row] for row in rows(code.body(f"{target}RegUnitRoots"))]
        return facts | {"register_names": self.names, "unit_roots": roots}

    def _class_facts(self) -> Facts:
        pattern = r"TargetRegisterClass \w+RegClass = \{[^}]*?LaneBitmask\((\w+)\)[^}]*?(\w+), /\* TSFlags"
        found = re.findall(pattern, self._code.text)
        parts = zip(self.orders, self.subclasses, self.is_allocatable, found, strict=True)
        return {
            "class_names": self.classes,
            "classes": [
                [f"{bit_set(order):x}", f"{subclasses:x}", is_allocatable, int(flags, 16), int(lanes, 16)]
                for order, subclasses, is_allocatable, (lanes, flags) in parts
            ],
            "class_order": [[b - a for a, b in pairwise([0, *order])] for order in self.orders],
            "subregister_classes": [[-1, *row] for row in self._by_index("getSubRegisterClass")],
            "super_classes": self._super_classes,
        }

    def _by_index(self, function: str) -> list[list[int]]:
        """For each class, a class for each index but the first, or -1."""
        table = number_rows(self._code.body_in(f"::{function}")) or [[] for _ in self.classes]
        return [[number - 1 for number in row] for row in table]

    def subclass_with(self) -> list[list[int]]:
        return [[own, *row] for own, row in enumerate(self._by_index("getSubClassWithSubReg"))]

    def dwarf_numbers(self) -> dict[int, int]:
        array = re.search(r"DwarfLLVMRegPair (\w*EHFlavour0L2Dwarf)\[", self._code.text)
        pairs = rows(self._code.body(array[1])) if array else []
        return {self.numbers[name]: int(value[:-1]) for name, value in pairs if not value.startswith("-")}

    def class_sizes(self) -> dict[str, list[list[Any]]]:
        """By hardware mode, in LLVM's order; the default is first."""
        types = [_TYPE_NAMES.get(name, name) for name in items(self._code.body("VTLists"))]
        return {
            mode: [
                [
                    size,
                    False,
                    spill // 8,
                    max(alignment // 8, 1),
                    " ".join(types[at : types.index("Other", at)]),
                ]
                for size, spill, alignment, at in number_rows(part)
            ]
            for mode, part in by_mode(self._code.body("RegClassInfos")).items()
        }

    def index_sizes(self, modes: list[str]) -> dict[str, list[list[int] | None]]:
        lanes = lane_masks(self._code.body("SubRegIndexLaneMaskTable"))
        places, count = number_rows(self._code.body("SubRegIdxRangeTable")), len(self.indices)
        found: dict[str, list[list[int] | None]] = {}
        for number, mode in enumerate(modes):
            own = enumerate(places[number * count + 1 : (number + 1) * count], 1)
            found[mode] = [None, *([size & _NO_SIZE, at & _NO_SIZE, lanes[n]] for n, (at, size) in own)]
        return found

    def banks(self, code: Generated, modes: list[str]) -> dict[str, list[list[Any]]]:
        """`code` is that of `--gen-register-bank`."""
        banks = []
        for record, name in re.findall(r'RegisterBank (\w+)\(/\* ID .*?"(.*?)"', code.text):
            covered = re.findall(r"(\w+)RegClassID", code.body(f"{record}CoverageData"))
            banks.append((name.lower(), f"{bit_set(map(self.class_numbers.__getitem__, covered)):x}"))
        listed = re.search(r"::Sizes\[\] = \{(.*?)\};", code.text, re.DOTALL)
        sizes = by_mode(listed[1]) if listed else {}
        return {
            mode: [
                [name, size, classes]
                for (name, classes), size in zip(banks, numbers(sizes.get(mode, "")), strict=True)
            ]
            for mode in modes
        }
