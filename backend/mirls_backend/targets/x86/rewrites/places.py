"""X86's plain loads and stores, their addresses, and their memory operands."""

import re
from functools import lru_cache

from mirls_backend.analyses.memory import Location, location_of_access
from mirls_backend.facets.accesses import Accesses
from mirls_backend.model import Function, Instruction, LowLevelType, MemoryOperand, Operand, RegisterOperand
from mirls_backend.rewrites.operations import slot_memory_operand
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.rewrites.twins import ELEMENT_BYTES, alignment_demanded
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_EXTENDING_LOAD = lazy_pattern(r"MOV[SZ]X\d+rm(\d+)(?:_NOREX)?|V?MOV(?:DI2P(D)I|QI2P(Q)I)Z?rm")
_BROADCAST = lazy_pattern(r"VP?BROADCAST(SS|SD|[WDQ])(Y|Z|Z128|Z256)?rm")
_ACCESS = lazy_pattern(r"(?:load store|load|store) (?:\([^()]*\)|unknown-size|\d+)( (?:from|into|on) )?")
_RANGE = lazy_pattern(r", !range !\d+")
_CONSTANT_PLACES = ("constant-pool", "got", "jump-table")


class Load(NamedTuple):
    """An instruction after which a register starts with some bytes of memory, and that does nothing else."""

    place: Location
    value: RegisterOperand
    size: int
    is_broadcast: bool
    """Whether those bytes fill the register."""


def address_of(instruction: Instruction) -> list[Operand]:
    start = encoding.address_start(instruction.opcode)
    assert start is not None
    return list(instruction.operands[start : start + encoding.ADDRESS_LENGTH])


def place_of(function: Function, instruction: Instruction, size: int) -> Location | None:
    accesses = Accesses.of(function.target).accesses(instruction)
    return location_of_access(function, instruction, accesses[0]._replace(size=size)) if accesses else None


def moved_bytes(function: Function, instruction: Instruction) -> int | None:
    """How many, if it only loads or stores a register."""
    accesses = Accesses.of(function.target).accesses(instruction)
    return accesses[0].size if accesses and accesses[0].whole_register is not None else None


def plain_load(function: Function, instruction: Instruction) -> Load | None:
    opcode, value = instruction.opcode, instruction.register(0)
    if not opcode.may_load or value is None or not (value.physical or value.virtual):
        return None
    size = moved_bytes(function, instruction) or _widened_bytes(opcode)
    place = place_of(function, instruction, size) if size else None
    return Load(place, value, size, "BROADCAST" in opcode.name) if place and size else None


def is_constant(place: Location) -> bool:
    memory = place.instruction.memory_operands
    return bool(memory) and all(each.pointee in _CONSTANT_PLACES for each in memory)


def known_alignment(place: Location, size: int) -> int:
    """Of an access of `size` bytes: what its opcode demands, or what its slot or memory operand promises."""
    memory, promises = place.instruction.memory_operands, []
    promises += [_alignment_of(each) for each in memory]
    if place.slot:
        offset = place.displacement if place.is_symbolic else memory[0].offset
        promises.append(_at_offset(place.slot.alignment, offset))
    return max(alignment_demanded(place.instruction.opcode, size), min(promises, default=1))


def access_to(place: Location, verb: str, size: int) -> list[MemoryOperand]:
    """The memory operands for a "load" or a "store" of the first bytes of the place."""
    memory = place.instruction.memory_operands
    if not memory and place.slot:
        return [slot_memory_operand(verb, place.slot.slot, size, place.slot.alignment, place.displacement)]
    return [_part(each, verb, size) for each in memory if (each.is_load if verb == "load" else each.is_store)]


@lru_cache(maxsize=1024)
def _widened_bytes(opcode: Opcode) -> int | None:
    if found := _BROADCAST.fullmatch(opcode.name):
        return 4 if found[1] == "SS" else 8 if found[1] == "SD" else ELEMENT_BYTES[found[1]]
    if found := _EXTENDING_LOAD.fullmatch(opcode.name):
        return int(found[1]) // 8 if found[1] else ELEMENT_BYTES[found[2] or found[3]]
    return None


def _alignment_of(operand: MemoryOperand) -> int:
    size = operand.size or 1
    return _at_offset(operand.alignment or size & -size, operand.offset)


def _at_offset(alignment: int, offset: int) -> int:
    return min(alignment, offset & -offset or alignment)


def _part(whole: MemoryOperand, verb: str, size: int) -> MemoryOperand:
    if whole.size == size and whole.is_load != whole.is_store:
        return whole

    def reworded(found: re.Match[str]) -> str:
        return f"{verb} (s{8 * size})" + (" from " if verb == "load" else " into ") * bool(found[1])

    text, alignment = _RANGE.sub("", _ACCESS.sub(reworded, whole.text, count=1)), _alignment_of(whole)
    if whole.alignment is None and alignment != size:
        text = f"{text[:-1]}, align {alignment})"
    is_load = verb == "load"
    return whole._replace(
        text=text, is_load=is_load, is_store=not is_load, type=LowLevelType(8 * size), alignment=alignment
    )
