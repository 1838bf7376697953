"""What a target's C++ would say, where nothing is known of that."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from mirls.table_builder.toolchain import Facts
from mirls_backend.tables.model import TablesError
from mirls_backend.tables.registers import bit_set
from mirls_backend.tables.storage import TableWriter
from mirls_backend.toml.table import unknown

from .instructions import Instruction
from .patterns import Patterns
from .processors import with_leaves
from .reading import Reading

# What such registers are nearly always called.
_OFTEN_RESERVED = {"sp", "fp", "bp", "gp", "tp", "pc", "zero", "zr"}
Varied = tuple[Any, list[Any]]
"""A decision tree, and the values that its leaves number."""


class Assumed:
    """It errs on the side of reporting nothing. `Known` replaces each answer with LLVM's."""

    def __init__(self, reading: Reading, reserved: Iterable[str], data_layout: str) -> None:
        self.name = reading.target.name
        self._reading, self._registers = reading, reading.registers
        self._numbers = {name: number for number, name in enumerate(self._registers.names) if number}
        self._data_layout = data_layout
        self._reserved = self._overlapping(map(self._named, reserved))

    def _named(self, name: str) -> int:
        name = name.removeprefix("$").lower()
        if name not in self._numbers:
            raise TablesError(f"--reserved: {unknown('register', name, self._numbers)}")
        return self._numbers[name]

    def _overlapping(self, numbers: Iterable[int]) -> int:
        facts = self._registers.facts
        parts = {own + step for own in numbers for step in (0, *facts["subregisters"][own][1])}
        return bit_set(part + step for part in parts for step in (0, *facts["superregisters"][part]))

    def mode_tree(self, values: Mapping[str, Any]) -> Any:
        return self._reading.processors.mode_tree(values)

    def operand_type(self, name: str) -> tuple[int, str] | None:
        """The number and the kind of one of the target's own types."""
        return None

    def guess_flags(self, instruction: Instruction) -> set[str]:
        """Those that its patterns would imply."""
        return self._patterns.flags(instruction)

    @cached_property
    def _patterns(self) -> Patterns:
        return Patterns(self._reading.records)

    def class_variants(self) -> Any:
        """A decision tree for where C++ changes the classes of operands."""
        return 0

    def operand_class(self, instruction: Instruction, place: int, variant: int, mode: str | None) -> str:
        """Empty if it has none. `mode` is None if it is not known."""
        record = instruction.operands[place].register_class
        if record is None or "PointerLikeRegClass" in record.classes:
            return ""
        if "RegisterClass" in record.classes:
            return record.name
        modes = dict(zip(record.names("Modes"), record.names("Objects"), strict=True))
        if mode is None:
            return next(iter(modes.values())) if len(set(modes.values())) == 1 else ""
        return modes.get(mode) or modes.get("DefaultMode", "")

    def subclass_with(self) -> Varied:
        return 0, [self._registers.subclass_with()]

    def dwarf_numbers(self) -> Varied:
        return 0, [self._registers.dwarf_numbers()]

    def constants(self) -> Varied:
        return 0, [self._registers.constants]

    def callee_saved(self) -> Varied:
        """What every list has, but for those that are empty."""
        first, *others = [*filter(None, self._registers.saved.values())] or [[]]
        return 0, [[number for number in first if all(number in other for other in others)]]

    def largest_legal(self) -> Varied:
        return 0, [[0] * len(self._registers.classes)]

    def settings(self) -> Facts:
        return {
            "data_layout": self._data_layout or self._likely_layout(),
            "call_frame_setup": None,
            "call_frame_destroy": None,
            "exception_model": "dwarf",
            "requires_structured_cfg": False,
            "stack_alignment": 1,
            "stack_pointer": 0,
            "frame_pointer": 0,
        }

    def _likely_layout(self) -> str:
        """A pointer is as wide as the widest integer that a class has as its first type."""
        registers = self._registers
        sizes = next(iter(registers.class_sizes().values()))
        integers = [
            (len(order), size)
            for order, is_allocatable, (size, *_, types) in zip(
                registers.orders, registers.is_allocatable, sizes, strict=True
            )
            if is_allocatable and types.split()[:1] == [f"i{size}"] and size in (8, 16, 32, 64)
        ]
        bits = max(integers, default=(0, 64))[1]
        return f"e-p:{bits}:{bits}"

    def summary(self) -> Facts:
        tables = "direct_target_flags", "bitmask_target_flags", "memory_operand_flags", "target_indices"
        return {name: {} for name in tables} | {"has_machine_function_info": True, "has_unlisted_flags": True}

    def reserved(self) -> Facts:
        """Once the user has named the reserved registers, no others may be."""
        surely = [[f"{self._reserved:x}", True]]
        doubtful = [] if self._reserved else self._perhaps_reserved()
        return {
            "reserved": surely,
            "reserved_with_frame_pointer": surely,
            "reserved_with_any_frame": [
                [f"{self._overlapping([*doubtful, *self._registers.constants]):x}", True]
            ],
            "system_reserved": {},
        }

    def _perhaps_reserved(self) -> list[int]:
        registers, instructions = self._registers, self._reading.instructions
        written = {name for each in instructions.values() for name in each.record.names("Defs")}
        adjusting = [each for name, each in instructions.items() if name.startswith("ADJCALLSTACK")]
        pointers = {name for each in adjusting for name in each.record.names("Uses")}
        found = []
        for record in self._reading.records.of("Register"):
            if number := registers.numbers.get(record.name):
                names = record.name, record.text("AsmName"), record.raw("AltNames")
                is_named = _OFTEN_RESERVED & set(re.findall(r"\w+", " ".join(names).lower()))
                is_fixed = not registers.facts["registers"][number][1] and record.name not in written
                has_parts = registers.facts["subregisters"][number][1]
                is_part = registers.facts["superregisters"][number]
                if is_named or record.name in pointers or (is_fixed and not (has_parts or is_part)):
                    found.append(number)
        return found

    def features(self, architecture: str) -> Facts:
        """Without a CPU named `generic`, any may be the default."""
        section = self._reading.processors.section()
        cpus = section["cpus"] = section["cpus"] or {"generic": 0}
        any_cpus = bit_set(n for n in range(len(section["names"])) if any(b >> n & 1 for b in cpus.values()))
        return section | {
            "defaults": {architecture: ["", cpus.get("generic", any_cpus)]},
            "adjustments": {architecture: dict.fromkeys(cpus, 0)},
            "platforms": {},
        }

    def needs(self, instruction: Instruction) -> str:
        return self._reading.processors.needs(instruction.record, reads_code=True)

    def operand_names(self, instruction: Instruction) -> list[str]:
        return [operand.name for operand in instruction.operands]

    def add_probed(self, writer: TableWriter, instructions: list[Instruction], syntax: list[str]) -> None:
        writer.add_rows(
            "syntax", [each.numbered(text) for each, text in zip(instructions, syntax, strict=True)]
        )


def numbered_leaves(tree: Any) -> tuple[Any, list[Any]]:
    """The tree with a number for each distinct leaf, and those leaves."""
    leaves: dict[Any, int] = {}
    return with_leaves(tree, lambda leaf: leaves.setdefault(leaf, len(leaves))), list(leaves)
