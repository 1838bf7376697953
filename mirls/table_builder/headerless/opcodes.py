"""Reads a target's opcodes."""

import re
from functools import cache
from typing import Any, NamedTuple

from mirls.table_builder.toolchain import Facts
from mirls_backend.tables.table_set import shipped_tables

from .library import (
    allocate,
    call_for_pair,
    function_at,
    method,
    number,
    read,
    read_all,
    size_of,
    text_at,
    word,
    write,
)
from .machine import Machine

_KINDS = ("unknown", "immediate", "register", "memory", "pcrel")
_FIRST_GENERIC_TYPE, _GENERIC_IMMEDIATE, FIRST_TARGET_TYPE = 6, 12, 13
_INSTRUCTION_BYTES = 128


class Operand(NamedTuple):
    register_class: int  # A class, or a column of the classes that vary with the hardware mode.
    flags: int
    type: int
    constraints: int

    @property
    def varies(self) -> bool:
        return self.flags & 1 == 1

    @property
    def is_predicate(self) -> bool:
        return self.flags & 2 == 2


class Description(NamedTuple):
    address: int
    name: str
    num_defs: int
    operands: list[Operand]
    implicit_defs: tuple[int, ...]
    implicit_uses: tuple[int, ...]
    flags: int
    ts_flags: int
    size: int
    scheduling_class: int


def read_descriptions(machine: Machine) -> list[Description]:
    """The records lie in reverse order, and the operands and implicit registers follow them."""
    layout, info = machine.layout, machine.instructions
    last = word(info + layout.last_opcode_record)
    name_offsets, names = read("QQ", info + layout.opcode_names)
    lists = last + size_of(layout.opcode_record)
    descriptions = []
    for opcode in range(number("I", info + layout.opcode_count)):
        address = last - opcode * size_of(layout.opcode_record)
        record = read(layout.opcode_record, address)
        _, count, num_defs, size, scheduling_class, uses, defs, first, first_implicit, flags, ts_flags = (
            record
        )
        operands = read_all(layout.operand_record, lists + first * size_of(layout.operand_record), count)
        implicit = read(f"{uses + defs}H", lists + 2 * first_implicit)
        name = text_at(names + number("I", name_offsets + 4 * opcode))
        head = address, name, num_defs, [Operand(*operand) for operand in operands]
        descriptions.append(
            Description(*head, implicit[uses:], implicit[:uses], flags, ts_flags, size, scheduling_class)
        )
    return descriptions


def opcode_facts(machine: Machine, descriptions: list[Description]) -> Facts:
    # The shipped tables name LLVM's flags in its own order, and then three of ours.
    flag_names = shipped_tables().default_subtarget("SystemZ").opcode_flag_names
    llvm_flags = flag_names.index("is_generic")
    place = [each.name for each in descriptions].index
    last_common = place(machine.layout.last_opcode_of_all_targets)
    generic = range(place("G_ADD"), last_common + 1)
    hints = range(place("G_ASSERT_SEXT"), place("G_ASSERT_ALIGN") + 1)
    mnemonics = _mnemonics(machine, range(last_common + 1, len(descriptions)))
    rows = []
    for opcode, each in enumerate(descriptions):
        is_common = opcode <= last_common
        ours = (opcode in generic) | (opcode in hints) << 1 | is_common << 2
        flags = each.flags & (1 << llvm_flags) - 1 | ours << llvm_flags
        operands = [_operand_row(operand, is_common) for operand in each.operands]
        head = each.name, each.num_defs, operands, each.implicit_defs, each.implicit_uses
        rows.append(
            [*head, flags, each.ts_flags, each.size, each.scheduling_class, mnemonics.get(opcode, "")]
        )
    return {"opcode_flags": flag_names, "opcodes": rows}


@cache
def _operand_row(operand: Operand, is_common: bool) -> tuple[Any, ...]:
    type_index = None
    if _FIRST_GENERIC_TYPE <= operand.type < _GENERIC_IMMEDIATE:
        kind, type_index = "generic", operand.type - _FIRST_GENERIC_TYPE
    elif operand.type == _GENERIC_IMMEDIATE:
        kind = "generic-immediate"
    else:
        kind = _KINDS[operand.type] if operand.type < len(_KINDS) else "target"
    tied_to = operand.constraints >> 4 & 15 if operand.constraints & 1 else None
    is_pointer = operand.varies and (kind == "memory" or is_common)
    flags = is_pointer | operand.constraints & 2 | (operand.flags & 14) << 1
    return operand.type, kind, type_index, tied_to, flags


def _mnemonics(machine: Machine, opcodes: range) -> dict[int, str]:
    layout = machine.layout
    if not (factory := word(machine.target + layout.printer_factory)):
        return {}
    instructions = machine.instructions + layout.last_opcode_record
    triple = machine.subtarget + layout.triple
    printer = function_at(factory, 5)(triple, 0, machine.assembly_info, instructions, machine.registers)
    instruction = allocate(_INSTRUCTION_BYTES)
    mnemonics = {}
    for opcode in opcodes if printer else ():
        write("I", instruction, opcode)
        text, has_format = call_for_pair(method(printer, layout.mnemonic_slot), printer, instruction)
        if text and has_format:
            mnemonics[opcode] = re.split(r"\s", text_at(text).lstrip())[0]
    return mnemonics
