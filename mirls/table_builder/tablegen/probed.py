"""Twins, and what only probes can find, for the opcodes of a known target that have not changed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mirls.table_builder.hidden import AMDGPU_ENCODINGS, RELATIONS
from mirls.table_builder.probes import add_by_opcode
from mirls.table_builder.toolchain import Facts
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.tables.storage import TableFile, TableWriter

from .generated import rows
from .instructions import Instruction, mnemonic_in
from .reading import Reading


class Namesake(NamedTuple):
    """An opcode of the shipped tables."""

    opcode: Opcode
    is_alike: bool
    """It has as many operands, with the same ties, and registers at the same places."""
    classes: list[list[int]]
    """For each operand, its class in each variant."""


def namesakes_of(reading: Reading, shipped: Subtarget, file: TableFile) -> dict[str, Namesake]:
    found = {}
    for name, instruction in reading.instructions.items():
        if old := shipped.opcode(name):
            numbers = file.row("signatures", file.row("opcodes", old.number)[0])[1]
            classes = [file.row("operands", number)[-1] for number in numbers]
            is_alike = (old.num_defs, len(old.operands)) == (instruction.num_defs, len(instruction.operands))
            is_alike = is_alike and all(
                new.tied_to == operand.tied_to and (new.register_class is not None or max(variants) < 0)
                for new, operand, variants in zip(instruction.operands, old.operands, classes, strict=True)
            )
            found[name] = Namesake(old, is_alike, classes)
    return found


def add_carried(
    writer: TableWriter,
    reading: Reading,
    target: str,
    file: TableFile,
    namesakes: Mapping[str, Namesake],
    types: Mapping[str, tuple[int, str]],
    instructions: list[Instruction],
) -> None:
    numbers = {instruction.name: number for number, instruction in enumerate(instructions)}
    alike = [(each, namesakes[each.name].opcode) for each in instructions if _is_alike(each, namesakes)]
    spelt_alike = [(new, old) for new, old in alike if mnemonic_in(new.syntax()) == old.mnemonic]

    def add(section: str, by_name: Mapping[str, Any]) -> None:
        add_by_opcode(writer, section, {numbers[name]: row for name, row in by_name.items()}, len(numbers))

    for section in dict.fromkeys(name.partition("/")[0] for name in file.section_names):
        if section in ("syntax", "syntax_examples"):
            add(section, {new.name: file.row(section, old.number) for new, old in spelt_alike})
        elif section.startswith("immediate_ranges:"):
            ranges = ((new, old, file.row(section, old.number) or {}) for new, old in alike)
            add(section, {new.name: _ranges_left(new, old, row, types) or None for new, old, row in ranges})
        elif section.startswith("value_names:"):
            known = reading.processors.places.__contains__
            writer.add(section, [[*row[:2], *filter(known, row[2:])] for row in file.section(section)])
        elif section == "value_names":
            names = {new.name for new, _ in alike}
            writer.add(
                section, {k: v for k, v in file.section(section).items() if k.partition(".")[0] in names}
            )
            # The files may have given names to further values.
            writer.add("value_names_are_partial", True)
        elif section.startswith("relation:") and not reading.descriptors.text:
            add(section, _distances(_old_twins(file, section, namesakes), numbers))
    for relation, twins in _twins(reading, target):
        add(f"relation:{relation}", _distances(twins, numbers))


def _is_alike(instruction: Instruction, namesakes: Mapping[str, Namesake]) -> bool:
    return instruction.name in namesakes and namesakes[instruction.name].is_alike


def _ranges_left(new: Instruction, old: Opcode, ranges: Facts, types: Mapping[str, tuple[int, str]]) -> Facts:
    """Less those of operands that have another type now, or more bits in the encoding."""
    left = {}
    for key, (least, most, step, is_verified) in ranges.items():
        operand, before = new.operands[int(key)], old.operands[int(key)]
        bits = ((most - least) // step).bit_length()
        # A field may be wider than its operand, whose record is then named as `imm32zx2` is.
        is_stated = re.findall(r"\d+", operand.record)[-1:] == [str(bits)]
        is_wider = not (is_verified or is_stated) and new.encoded_bits(int(key)) > bits
        if types.get(operand.type) == (before.type, before.kind) and not is_wider:
            left[key] = [least, most, step, is_verified]
    return left


def _distances(twins: Mapping[str, str], numbers: Mapping[str, int]) -> dict[str, int]:
    return {
        own: numbers[twin] - numbers[own] for own, twin in twins.items() if own in numbers and twin in numbers
    }


def _old_twins(file: TableFile, section: str, namesakes: Mapping[str, Namesake]) -> dict[str, str]:
    names = file.section("opcode_names").split()
    distances = ((name, old.number, file.row(section, old.number)) for name, (old, *_) in namesakes.items())
    return {name: names[number + distance] for name, number, distance in distances if distance is not None}


def _twins(reading: Reading, target: str) -> Iterator[tuple[str, dict[str, str]]]:
    def mapping(function: str) -> list[list[str]]:
        return rows(reading.descriptors.body_in(function))

    for relation, function in RELATIONS.get(target, {}).items():
        yield relation, {row[0]: row[1] for row in mapping(function)}
    encodings = mapping("getMCOpcodeGen")
    for column, family in enumerate(AMDGPU_ENCODINGS.split(), 1):
        yield f"encoding-{family}", {row[0]: row[column] for row in encodings if column < len(row)}
