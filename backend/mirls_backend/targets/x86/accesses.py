"""Where X86 instructions read and write. The width is known for moves and arithmetic, unless masked."""

import re
from functools import cache

from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.model import Instruction
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.immediates import has_index
from mirls_grammar.lazy_pattern import lazy_pattern

_VECTOR_BYTES = {"": 16, "Z128": 16, "Y": 32, "Z256": 32, "Z": 64}
_LETTER_BYTES = {"B": 1, "W": 2, "D": 4, "Q": 8, "SH": 2, "SS": 4, "SD": 8}
_NOT_AT_THE_ADDRESS = lazy_pattern(r"(LOCK_)?BT[CRS]?\d+(mr|rm)|.*(PREFETCH|CLFLUSH|CLWB|CLDEMOTE).*")


@cache
def _width(opcode: Opcode) -> tuple[int | None, bool]:
    """In bytes, and whether the opcode just moves a whole register."""
    name = opcode.name
    if found := re.fullmatch(r"MOV(8|16|32|64)(rm|mr)(_NOREX)?", name):
        return int(found[1]) // 8, True
    if found := re.fullmatch(r"V?MOV(?:[AU]P[SD]|DQ[AU]\d*)(|Y|Z|Z128|Z256)(rm|mr)(_NOVLX)?", name):
        return _VECTOR_BYTES[found[1]], True
    if found := re.fullmatch(r"(?:V?MOV(S[HSD])Z?(?:rm|mr)(?:_alt)?|KMOV([BWDQ])(?:km|mk)(?:_EVEX)?)", name):
        return _LETTER_BYTES[found[1] or found[2]], True
    if encoding.is_vector(opcode):
        from mirls_backend.targets.x86.widths import vector_access_bytes

        return vector_access_bytes(opcode), False
    integer = (
        r"(?:LOCK_)?(?:MOV|AD[CD]|S[BU]B|AND|X?OR|CMP|TEST|INC|DEC|NEG|NOT|I?MUL|I?DIV|CMOV|S[AH][LR]|RO[LR])"
    )
    if found := re.fullmatch(rf"MOV[SZ]X\d+rm(\d+)(?:_NOREX)?|{integer}(8|16|32|64)r?m\w*", name):
        return int(found[1] or found[2]) // 8, False
    return None, False


class X86Accesses(Accesses):
    def find(self, instruction: Instruction) -> tuple[Access, ...]:
        opcode = instruction.opcode
        base = encoding.address_start(opcode)
        size, is_move = _width(opcode)
        # These also use the stack, so the opcode's flags do not say what happens at the address.
        has_second_place = opcode.is_call or opcode.name.startswith(("PUSH", "POP"))
        if base is None or has_second_place or _NOT_AT_THE_ADDRESS.fullmatch(opcode.name):
            return ()
        displacement = base + encoding.DISPLACEMENT
        has_segment = instruction.operands[base + encoding.SEGMENT].text != "$noreg"
        offset = None if has_segment or has_index(instruction, base) else instruction.immediate(displacement)
        moved = (0 if opcode.may_load else encoding.ADDRESS_LENGTH) if is_move else None
        return (Access(base, offset, size, opcode.may_load, opcode.may_store, displacement, moved),)
