"""A described target's opcodes, as table sections."""

import re
from collections.abc import Iterator
from typing import Any

from mirls_backend.described.opcodes import (
    KEYS,
    DescribedOpcode,
    entries_of,
    pair_opposites,
    position_in,
    read_opcode,
)
from mirls_backend.described.operands import LABEL, Kinds
from mirls_backend.described.registers import Registers
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.toml.table import Table, unknown

_CALL_FRAME = {"opens_call_frame": "call_frame_setup", "closes_call_frame": "call_frame_destroy"}
_PROPERTIES = {
    "call": ["is_call"],
    "return": ["is_return", "is_terminator", "is_barrier"],
    "conditional_return": ["is_return", "is_terminator"],
    "terminator": ["is_terminator"],
    "barrier": ["is_barrier"],
    "trap": ["is_trap", "has_side_effects"],
    "side_effects": ["has_side_effects"],
    "delay_slot": ["has_delay_slot"],
    "compare": ["is_compare"],
    "commutable": ["is_commutable"],
    "rematerializable": ["is_rematerializable"],
    "variadic": ["is_variadic"],
    "pseudo": ["is_pseudo"],
    **{name: ["is_pseudo", "has_side_effects"] for name in _CALL_FRAME},
}
_BRANCHES = {
    "": [],
    "conditional": ["is_branch", "is_terminator"],
    "jump": ["is_branch", "is_terminator", "is_barrier"],
    "indirect": ["is_branch", "is_terminator", "is_barrier", "is_indirect_branch"],
}
_OWN_KEYS = ("properties", "ties", "early_clobber", "implicit_defs", "implicit_uses", "assembly", "size")
_OPERAND_TYPES = {"immediate": 1, "register": 2, "pcrel": 4}
_EARLY_CLOBBER, _BRANCH_TARGET = 2, 16


class OpcodeRows:
    def __init__(self, file: Table, registers: Registers, donor: Subtarget) -> None:
        """`donor` gives the target-independent opcodes."""
        self._registers = registers
        self.flag_names = donor.opcode_flag_names
        self._names: list[str] = []
        self._rows: dict[str, list[Any]] = {
            name: [] for name in ("opcodes", "signatures", "operands", "traits", "syntax")
        }
        self.call_frame: dict[str, str | None] = dict.fromkeys(_CALL_FRAME.values())
        self.described: dict[str, DescribedOpcode] = {}
        for opcode in map(donor.opcode, donor.opcode_names):
            if opcode is None or not opcode.is_target_independent:
                break
            self._copy(opcode)
        kinds, entries = Kinds(file, registers.class_numbers), entries_of(file)
        for name, entry in entries.items():
            entry.check_word("", name, r"(?!G_)[A-Z]\w*", "a capital, then letters and digits, and no `G_`")
            if name in self._names:
                raise entry.error("", f"`{name}` is the same on every target")
            entry.allow(*KEYS, *_OWN_KEYS)
            self.described[name] = read_opcode(entry, kinds.operands(entry, needs_kinds=True), kinds)
            self._describe(name, entry)
        pair_opposites(
            self.described, entries, lambda name: [each.kind for each in self.described[name].operands]
        )
        if len({name is None for name in self.call_frame.values()}) > 1:
            raise file.error("opcodes", "`opens_call_frame` and `closes_call_frame` need each other")

    def sections(self) -> dict[str, Any]:
        return {"opcode_names": " ".join(self._names), **self._rows}

    def _add(
        self, name: str, signature: list[Any], flags: set[str], size: int = 0, syntax: str | None = None
    ) -> None:
        rows, number = self._rows, len(self._names)
        results, operands, *implicit = signature
        first = len(rows["operands"])
        self._names.append(name)
        rows["operands"] += operands
        rows["signatures"].append([results, range(first, first + len(operands)), *implicit])
        rows["traits"].append([sum(1 << self.flag_names.index(flag) for flag in flags), 0, size])
        rows["opcodes"].append([number, number, 0, (syntax or "").partition(" ")[0]])
        rows["syntax"].append(syntax)

    def _copy(self, opcode: Opcode) -> None:
        operands = [
            [
                each.type,
                each.kind,
                each.type_index,
                each.tied_to,
                _EARLY_CLOBBER * each.is_early_clobber,
                [-1],
            ]
            for each in opcode.operands
        ]
        self._add(
            opcode.name,
            [opcode.num_defs, operands, [], []],
            {f for f in self.flag_names if getattr(opcode, f)},
        )

    def _describe(self, name: str, entry: Table) -> None:
        opcode = self.described[name]
        flags = {*_BRANCHES[opcode.branch], *self._properties(name, entry)}
        flags |= {flag for flag, size in (("may_load", opcode.loads), ("may_store", opcode.stores)) if size}
        results = sum(operand.is_result for operand in opcode.operands)
        implicit = [self._registers.numbers(entry, key, []) for key in ("implicit_defs", "implicit_uses")]
        syntax = re.sub(
            r"\{(\w+)\}",
            lambda role: f"{{{position_in(entry, 'assembly', role[1], opcode)}}}",
            entry.get("assembly", str, ""),
        )
        signature = [results, list(self._operands(entry, opcode)), *implicit]
        self._add(name, signature, flags, entry.number("size", 1024, 0, least=0), syntax or None)

    def _properties(self, name: str, entry: Table) -> Iterator[str]:
        for word in entry.strings("properties", []):
            if word not in _PROPERTIES:
                raise entry.error("properties", unknown("property", word, _PROPERTIES))
            yield from _PROPERTIES[word]
            if setting := _CALL_FRAME.get(word):
                if self.call_frame[setting]:
                    raise entry.error("properties", f"`{self.call_frame[setting]}` has `{word}` already")
                kinds = [operand.kind for operand in self.described[name].operands]
                if len(kinds) != 2 or any(kind in self._registers.class_numbers for kind in kinds):
                    raise entry.error("operands", f"with `{word}` they are two immediates, as in LLVM")
                self.call_frame[setting] = name

    def _operands(self, entry: Table, opcode: DescribedOpcode) -> Iterator[list[Any]]:
        ties = self._ties(entry.table("ties"), opcode)
        early = [
            position_in(entry, "early_clobber", role, opcode) for role in entry.strings("early_clobber", [])
        ]
        for index, operand in enumerate(opcode.operands):
            if index in early and not operand.is_result:
                raise entry.error("early_clobber", f"`{operand.role}` is not a result")
            is_destination = operand.role == "destination" and opcode.branch in ("jump", "conditional")
            if is_destination and operand.kind != LABEL:
                raise entry.error("operands", f"a branch's `destination` is a `{LABEL}`")
            number = self._registers.class_numbers.get(operand.kind, -1)
            kind = "register" if number >= 0 else "pcrel" if operand.kind == LABEL else "immediate"
            flags = _EARLY_CLOBBER * (index in early) | _BRANCH_TARGET * is_destination
            yield [_OPERAND_TYPES[kind], kind, None, ties.get(index), flags, [number]]

    def _ties(self, table: Table, opcode: DescribedOpcode) -> dict[int, int]:
        ties: dict[int, int] = {}
        for role in table.data:
            use, result = (position_in(table, role, each, opcode) for each in (role, table.get(role, str)))
            is_register = opcode.operands[use].kind in self._registers.class_numbers
            if opcode.operands[use].is_result or not (is_register and opcode.operands[result].is_result):
                raise table.error(role, 'a tie is written `input = "result"`, between two registers')
            if result in ties.values():
                raise table.error(role, "another input is tied to that result")
            ties[use] = result
        return ties
