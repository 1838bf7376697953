"""Where ARM's plain loads and stores read and write."""

import re
from functools import cache

from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.model import Instruction
from mirls_backend.targets.arm.addresses import address_parts, mode_of

_BYTES = {"": 4, "B": 1, "SB": 1, "H": 2, "SH": 2, "D": 8, "S": 4}
_QUADWORDS = frozenset({"VLD1q64", "VST1q64", "MVE_VLDRWU32", "MVE_VSTRWU32"})


@cache
def _width(name: str) -> tuple[int, bool] | None:
    """In bytes, and whether that is one whole register."""
    if found := re.fullmatch(r"(?:t2?)?(?:LD|ST)R(|S?[BH]|D)(?:|i|i8|i12|r|s|rs|spi)", name):
        return _BYTES[found[1]], not found[1]
    if found := re.fullmatch(r"V(?:LD|ST)R([HSD])", name):
        return _BYTES[found[1]], True
    return (16, True) if name in _QUADWORDS else None


class ArmAccesses(Accesses):
    def find(self, instruction: Instruction) -> tuple[Access, ...]:
        opcode = instruction.opcode
        width, mode, (registers, number) = _width(opcode.name), mode_of(opcode), address_parts(opcode)
        if width is None or not registers or _is_masked(instruction):
            return ()
        size, is_whole = width
        if opcode.name == "tLDRspi" and (narrow := _narrow_size(instruction)):
            size, is_whole = narrow, False
        value = None if number is None else instruction.immediate(number)
        has_index = any(instruction.operands[index].text != "$noreg" for index in registers[1:])
        offset = (
            mode.to_bytes(value) if mode and mode.to_bytes and value is not None and not has_index else None
        )
        moved = (2 if opcode.name == "VST1q64" else 0) if is_whole else None
        return (Access(registers[0], offset, size, opcode.may_load, opcode.may_store, number, moved),)


def _narrow_size(instruction: Instruction) -> int | None:
    """Thumb1 has no narrow load from the stack, so it loads the word and uses the low bytes."""
    return next((memory.size for memory in instruction.memory_operands if memory.size in (1, 2)), None)


def _is_masked(instruction: Instruction) -> bool:
    return instruction.opcode.name.startswith("MVE_") and instruction.immediate(3) != 0
