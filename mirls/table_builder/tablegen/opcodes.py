"""The sections of a target's tables that are about its opcodes."""

import re
from typing import Any

from mirls.table_builder.packing import Numbering, pack_opcodes
from mirls.table_builder.probes import add_by_opcode
from mirls_backend.tables import Subtarget
from mirls_backend.tables.storage import TableWriter

from .assumed import Assumed, numbered_leaves
from .instructions import Instruction, Operand, mnemonic_in
from .processors import with_leaves
from .reading import SHARED_NAMESPACE, Reading

_COMMON_TYPES = {
    **{
        f"OPERAND_{kind.upper()}": (n, kind)
        for n, kind in enumerate(("unknown", "immediate", "register", "memory"))
    },
    "OPERAND_PCREL": (4, "pcrel"),
    **{f"OPERAND_GENERIC_{index}": (6 + index, "generic") for index in range(6)},
    "OPERAND_GENERIC_IMM_0": (12, "generic-immediate"),
}
# Above those that any of LLVM's targets has.
_FIRST_NEW_TYPE = 256
_INFERRED = {
    "may_load": "::MayLoad)",
    "may_store": "::MayStore)",
    "has_side_effects": "::UnmodeledSideEffects)",
    "is_bitcast": "::Bitcast)",
}
_DESCRIPTOR = re.compile(r"^ +\{ (\d+),\t(.*)// (?:Inst #\d+ = )?(\w+)$", re.MULTILINE)


class Opcodes:
    def __init__(self, reading: Reading, code: Assumed, shipped: Subtarget) -> None:
        """`shipped` is any target of the nearest LLVM, for the opcodes that all share."""
        self._reading, self._code, self._shipped = reading, code, shipped
        self._described = {name: rest for *rest, name in _DESCRIPTOR.findall(reading.descriptors.text)}
        self._new_types = Numbering[str]()
        self.instructions = sorted(reading.instructions.values(), key=self._place)

    def _place(self, instruction: Instruction) -> tuple[bool, int, str]:
        is_own = not _is_shared(instruction)
        if instruction.name in self._described:
            return is_own, int(self._described[instruction.name][0]), ""
        shared = None if is_own else self._shipped.opcode(instruction.name)
        return is_own, shared.number if shared else 1 << 20, instruction.name

    def pack(self, writer: TableWriter) -> Any:
        """Gives the decision tree of the operands' classes."""
        syntax = ["" if _is_shared(each) else each.syntax() for each in self.instructions]
        tree, variants = self._classes()
        pack_opcodes(writer, list(map(self._row, self.instructions, syntax)), variants)
        own = {number: each for number, each in enumerate(self.instructions) if not _is_shared(each)}
        sections: dict[str, dict[int, Any]] = {
            "tablegen_syntax": dict(enumerate(syntax)),
            "operand_names": {
                n: " ".join(self._code.operand_names(each)).rstrip() for n, each in own.items()
            },
            "operand_defaults": {
                n: {
                    str(place): operand.default
                    for place, operand in enumerate(each.operands)
                    if operand.default
                }
                for n, each in own.items()
            },
            "required_features": {n: self._code.needs(each) for n, each in own.items()},
        }
        for name, rows in sections.items():
            add_by_opcode(writer, name, {n: row for n, row in rows.items() if row}, len(syntax))
        self._code.add_probed(writer, self.instructions, syntax)
        return tree

    def _classes(self) -> tuple[Any, list[list[int]]]:
        choices = self._reading.records.of("RegClassByHwMode")
        modes = self._code.mode_tree(
            {"Default": False}
            | {mode: True for each in choices for mode in each.names("Modes") if mode != "DefaultMode"}
        )
        tree, leaves = numbered_leaves(
            with_leaves(
                self._code.class_variants(), lambda variant: with_leaves(modes, lambda mode: (variant, mode))
            )
        )
        numbers = self._reading.registers.class_numbers
        return tree, [
            [
                numbers.get(self._code.operand_class(instruction, place, variant, mode), -1)
                for instruction in self.instructions
                for place in range(len(instruction.operands))
            ]
            for variant, mode in leaves
        ]

    def _row(self, instruction: Instruction, syntax: str) -> list[Any]:
        """As `dumper/target.cpp` gives it."""
        record, numbers = instruction.record, self._reading.registers.numbers
        flags = self._flags(instruction)
        return [
            instruction.name,
            instruction.num_defs,
            list(map(self._operand, instruction.operands)),
            *([numbers[name] for name in record.names(field)] for field in ("Defs", "Uses")),
            sum(1 << place for place, flag in enumerate(self._shipped.opcode_flag_names) if flag in flags),
            record.number("TSFlags"),
            max(record.number("Size"), 0),
            0,
            mnemonic_in(syntax),
        ]

    def _operand(self, operand: Operand) -> list[Any]:
        known = _COMMON_TYPES.get(operand.type) or self._code.operand_type(operand.type)
        number, kind = known or (_FIRST_NEW_TYPE + self._new_types[operand.type], "target")
        type_index = number - _COMMON_TYPES["OPERAND_GENERIC_0"][0] if kind == "generic" else None
        return [number, kind, type_index, operand.tied_to, operand.flags]

    def _flags(self, instruction: Instruction) -> set[str]:
        flags = set(instruction.flags)
        if described := self._described.get(instruction.name):
            flags = flags - set(_INFERRED) | {
                flag for flag, mark in _INFERRED.items() if mark in described[1]
            }
        else:
            flags |= set(filter(instruction.is_left_open, self._code.guess_flags(instruction)))
        if not self._reading.target.number("AllowRegisterRenaming"):
            flags |= {"has_extra_src_alloc_requirement", "has_extra_def_alloc_requirement"}
        if _is_shared(instruction):
            flags.add("is_target_independent")
            if instruction.name.startswith("G_"):
                flags.add(
                    "is_optimization_hint" if instruction.name.startswith("G_ASSERT_") else "is_generic"
                )
        return flags


def _is_shared(instruction: Instruction) -> bool:
    record = instruction.record
    return instruction.name != record.name or record.text("Namespace") == SHARED_NAMESPACE
