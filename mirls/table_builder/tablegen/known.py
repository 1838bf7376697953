"""What a target's C++ says, carried over by name from the shipped tables of that target.

Where the `.td` files say something that the shipped tables say for no subtarget, the files have changed, and
they win. Where they say what the tables say for some subtarget, C++ makes the differences, and those stay.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, cached_property
from typing import Any, TypeVar

from mirls.table_builder.corrections import correct_requirements
from mirls.table_builder.toolchain import Facts
from mirls_backend.tables import TableSet
from mirls_backend.tables.model import TablesError, set_bits
from mirls_backend.tables.registers import bit_set
from mirls_backend.tables.storage import SUFFIX, TableFile, TableWriter
from mirls_backend.tables.target import TargetTables

from .assumed import Assumed, Varied, numbered_leaves
from .instructions import Instruction
from .probed import add_carried, namesakes_of
from .processors import with_leaves
from .reading import Reading

Key = TypeVar("Key", bound=Hashable)
# Fewer operands than this may have been made pointers since.
_FEWEST_VOTES = 10
_SETTINGS_OF_REGISTERS = ("stack_pointer", "frame_pointer")
_SETTINGS_OF_OPCODES = ("call_frame_setup", "call_frame_destroy")


class Known(Assumed):
    def __init__(
        self, reading: Reading, reserved: Iterable[str], data_layout: str, shipped: TableSet, name: str
    ) -> None:
        super().__init__(reading, reserved, data_layout)
        self.name = name
        self._file = TableFile(shipped.folder / (name + SUFFIX))
        self._old = TargetTables(name, self._file)
        self._trees = self._file.section("decisions")
        self._new_registers = [self._numbers.get(each, 0) for each in self._old.register_names]
        if 2 * sum(map(bool, self._new_registers)) < len(self._new_registers):
            raise TablesError(
                f"the target `{reading.target.name}` lacks most registers of LLVM's {name}; "
                "if it is another machine, give its `Target` record another name"
            )
        self._class_choices = {"", *self._registers.classes}
        self._is_narrowed = cache(self._narrows)
        self._namesakes = namesakes_of(reading, shipped.default_subtarget(name), self._file)

    def _variants(self, facet: str) -> list[Any]:
        count = 1 + max(numbered_leaves(self._trees[facet])[1])
        return [self._file.section(f"{facet}#{number}") for number in range(count)]

    def _renumbered(self, numbers: Iterable[int]) -> list[int]:
        return [new for number in numbers if (new := self._new_registers[number])]

    def _register_set(self, bits: str) -> int:
        return bit_set(self._renumbered(set_bits(int(bits, 16))))

    def _class_name(self, old_number: int) -> str:
        return self._old.llvm_class_names[old_number] if old_number >= 0 else ""

    def mode_tree(self, values: Mapping[str, Any]) -> Any:
        """If C++ chooses the mode, the sizes of the classes show which it chose."""
        if tree := super().mode_tree(values):
            return tree
        by_mode = self._registers.class_sizes()
        if len({str(sizes) for sizes in by_mode.values()}) == 1:
            return None

        def likest(variant: int) -> str:
            old = dict(zip(self._old.llvm_class_names, self._variants("class_sizes")[variant], strict=True))
            pairs = {mode: zip(self._registers.classes, by_mode[mode], strict=True) for mode in by_mode}
            return max(by_mode, key=lambda mode: sum(old.get(name) == row for name, row in pairs[mode]))

        return with_leaves(self._trees["class_sizes"], likest)

    @cached_property
    def _types(self) -> dict[str, tuple[int, str]]:
        """A number belongs to the name that has it most often."""
        votes = Counter(
            (operand.type, old.type, old.kind)
            for name, namesake in self._namesakes.items()
            if namesake.is_alike
            for operand, old in zip(
                self._reading.instructions[name].operands, namesake.opcode.operands, strict=True
            )
        )
        types: dict[str, tuple[int, str]] = {}
        for (name, number, kind), _ in votes.most_common():
            if name not in types and (number, kind) not in types.values():
                types[name] = number, kind
        return types

    def operand_type(self, name: str) -> tuple[int, str] | None:
        return self._types.get(name)

    def guess_flags(self, instruction: Instruction) -> set[str]:
        if instruction.name not in self._namesakes:
            return super().guess_flags(instruction)
        old = self._namesakes[instruction.name].opcode
        return {flag for flag in ("may_load", "may_store", "has_side_effects") if getattr(old, flag)}

    def class_variants(self) -> Any:
        return self._trees["operand_classes"]

    def _old_classes(self, instruction: Instruction, place: int) -> tuple[str, ...]:
        namesake = self._namesakes.get(instruction.name)
        return tuple(map(self._class_name, namesake.classes[place])) if namesake and namesake.is_alike else ()

    @cached_property
    def _looked_up(self) -> dict[str, Counter[tuple[str, ...]]]:
        """For each class, or record that stands for one, how often it has these classes in the variants."""
        votes: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for instruction in self._reading.instructions.values():
            for place, operand in enumerate(instruction.operands):
                if record := operand.register_class:
                    votes[record.name].update(filter(None, [self._old_classes(instruction, place)]))
        return votes

    def operand_class(self, instruction: Instruction, place: int, variant: int, mode: str | None) -> str:
        record = instruction.operands[place].register_class
        if record is None:
            return ""
        own = super().operand_class(instruction, place, variant, mode)
        old, votes = self._old_classes(instruction, place), self._looked_up[record.name]
        if "RegisterClass" in record.classes:
            is_unchanged = own in old or self._is_narrowed(own, old)
        elif "RegClassByHwMode" in record.classes:
            is_unchanged = not set(old).isdisjoint(record.names("Objects"))
        else:
            is_unchanged = votes[old] >= _FEWEST_VOTES
        if not (is_unchanged or own) and votes:
            old, is_unchanged = votes.most_common(1)[0][0], True
        return old[variant] if is_unchanged and old[variant] in self._class_choices else own

    def _narrows(self, own: str, old: tuple[str, ...]) -> bool:
        """C++ may narrow a class for every subtarget, each in its way. It then does so for many operands."""
        votes, numbers, orders = self._looked_up[own], self._registers.class_numbers, self._registers.orders
        if len(set(old)) < 2 or votes[old] < max(_FEWEST_VOTES, votes.total() // 10):
            return False
        return all(
            name in numbers and set(orders[numbers[name]]) <= set(orders[numbers[own]]) for name in old
        )

    def _varied(self, own: Mapping[Key, Any], old: list[Mapping[Key, Any]]) -> list[dict[Key, Any]]:
        """None stands for a key that is missing."""
        keys = dict.fromkeys(key for values in (own, *old) for key in values)
        kept = {key for key in keys if any(values.get(key) == own.get(key) for values in old)}
        merged = ({key: (values if key in kept else own).get(key) for key in keys} for values in old)
        return [{key: value for key, value in values.items() if value is not None} for values in merged]

    def subclass_with(self) -> Varied:
        tree, registers = self._trees["subclass_with"], self._registers

        def old(variant: int) -> dict[tuple[str, str], int | None]:
            return {
                (name, index): registers.class_numbers.get(self._class_name(number + distance))
                for number, name in enumerate(self._old.llvm_class_names)
                for index, distance in zip(
                    self._old.index_names, self._file.row(f"subclass_with#{variant}", number), strict=False
                )
                if distance is not None
            }

        own = {
            (name, index): found
            for name, row in zip(registers.classes, registers.subclass_with(), strict=True)
            for index, found in zip(registers.indices, row, strict=True)
            if found >= 0
        }
        before = list(map(old, range(len(numbered_leaves(tree)[1]))))
        # TableGen gives only subclasses, so another class is what C++ gave.
        for (name, index), found in before[0].items():
            number = registers.class_numbers.get(name)
            if found is not None and number is not None and not registers.subclasses[number] >> found & 1:
                own.setdefault((name, index), found)
        variants = self._varied(own, [*before])
        return tree, [
            [[each.get((name, index), -1) for index in registers.indices] for name in registers.classes]
            for each in variants
        ]

    def dwarf_numbers(self) -> Varied:
        old: list[Mapping[int, int]] = [
            {new: value for key, value in variant.items() if (new := self._new_registers[int(key)])}
            for variant in self._variants("dwarf_numbers")
        ]
        return self._trees["dwarf_numbers"], self._varied(self._registers.dwarf_numbers(), old)

    def _carried(self, facet: str, convert: Callable[[Any], Any]) -> Varied:
        return self._trees[facet], list(map(convert, self._variants(facet)))

    def constants(self) -> Varied:
        return self._carried(
            "constants", lambda old: sorted({*self._renumbered(old), *self._registers.constants})
        )

    def callee_saved(self) -> Varied:
        return self._carried("callee_saved", self._saved_now)

    def _saved_now(self, old: list[int]) -> list[int]:
        """The list that C++ chooses may have changed. It is that of the smallest mask that holds it."""
        saved, lists = self._renumbered(old), self._registers.saved
        masks = [self._register_set(bits) for bits in self._file.section("masks")]
        holding = {
            name: masks[n] for name, n in self._old.mask_numbers.items() if not bit_set(saved) & ~masks[n]
        }
        name = min(holding, key=lambda name: holding[name].bit_count(), default="")
        is_changed = name in lists and self._registers.masks[name] != holding[name]
        return lists[name] if saved and is_changed and saved not in lists.values() else saved

    def largest_legal(self) -> Varied:
        registers = self._registers

        def distances(old: list[int]) -> list[int]:
            largest = {
                name: self._class_name(n + old[n]) for n, name in enumerate(self._old.llvm_class_names)
            }
            numbers = (
                registers.class_numbers.get(largest.get(name, ""), n)
                for n, name in enumerate(registers.classes)
            )
            return [found - own for own, found in enumerate(numbers)]

        return self._carried("largest_legal", distances)

    def settings(self) -> Facts:
        settings = {name: self._trees[name] for name in super().settings()}
        for name in _SETTINGS_OF_REGISTERS:
            settings[name] = with_leaves(settings[name], self._new_registers.__getitem__)
        for name in _SETTINGS_OF_OPCODES:
            settings[name] = with_leaves(settings[name], lambda old: old if old in self._namesakes else None)
        return settings | ({"data_layout": self._data_layout} if self._data_layout else {})

    def summary(self) -> Facts:
        return dict(self._file.section("summary"))

    def reserved(self) -> Facts:
        """A new register may be reserved, unless the user has named those that are."""
        by_arch = self._file.section("system_reserved")
        sections: Facts = {
            "system_reserved": {arch: f"{self._register_set(b):x}" for arch, b in by_arch.items()}
        }
        new = bit_set(set(self._numbers.values()) - set(self._new_registers))
        for name in "reserved", "reserved_with_frame_pointer", "reserved_with_any_frame":
            added = self._reserved or (new if name == "reserved_with_any_frame" else 0)
            groups = [[self._register_set(bits) & ~added, tree] for bits, tree in self._file.section(name)]
            sections[name] = [[f"{bits:x}", tree] for bits, tree in [*groups, [added, True]] if bits]
        return sections

    def features(self, architecture: str) -> Facts:
        processors, old = self._reading.processors, self._file.section("features")

        def translated(bits: int) -> int:
            names = (old["names"][place] for place in set_bits(bits))
            return bit_set(processors.places[name] for name in names if name in processors.places)

        # Before LLVM 20 only C++ has the other names of CPUs. They are what the CPUs that are like them are.
        cpus = dict(processors.cpus)
        if not self._reading.records.of("ProcessorAlias"):
            alike = {bits: name for name, bits in old["cpus"].items() if name in cpus}
            cpus = {name: cpus[alike[bits]] for name, bits in old["cpus"].items() if bits in alike} | cpus

        def adjusted(cpu: str, bits: int) -> int:
            """What C++ turned on or off, it still does."""
            before = old["cpus"].get(cpu, 0)
            return (cpus.get(cpu, 0) | translated(bits & ~before)) & ~translated(before & ~bits)

        return processors.section() | {
            "cpus": cpus,
            "defaults": {
                arch: [cpu, adjusted(cpu or "generic", b)] for arch, (cpu, b) in old["defaults"].items()
            },
            "adjustments": {
                arch: {
                    cpu: adjusted(cpu, old["cpus"][cpu] ^ b) ^ cpus[cpu]
                    for cpu, b in own.items()
                    if cpu in cpus
                }
                for arch, own in old["adjustments"].items()
            },
            "platforms": {name: tree for name, tree in old["platforms"].items() if name in processors.places},
        }

    def needs(self, instruction: Instruction) -> str:
        """Compilers write many an opcode whose predicates fail, so only the tables can vouch for a need."""
        if instruction.name not in self._namesakes:
            return correct_requirements(self.name, super().needs(instruction))
        number = self._namesakes[instruction.name].opcode.number
        old = "required_features" in self._file and self._file.row("required_features", number)
        own = old and self._reading.processors.needs(instruction.record, reads_code=False)
        return correct_requirements(self.name, own or "")

    @cached_property
    def _vocabulary(self) -> set[str]:
        numbers = range(len(self._old.opcode_names) * ("operand_names" in self._file))
        return {name for n in numbers for name in (self._file.row("operand_names", n) or "").split()}

    def operand_names(self, instruction: Instruction) -> list[str]:
        """Where the target's rules go by the names, they get only those that its C++ would."""
        if not self._vocabulary:
            return super().operand_names(instruction)
        wholes = [operand.whole for operand in instruction.operands if instruction.has_named_operands]
        return [
            name if name in self._vocabulary and name not in wholes[:at] else ""
            for at, name in enumerate(wholes)
        ]

    def add_probed(self, writer: TableWriter, instructions: list[Instruction], syntax: list[str]) -> None:
        add_carried(writer, self._reading, self.name, self._file, self._namesakes, self._types, instructions)
