"""Pairs an opcode with the one that does the same, but takes an input from memory or updates memory.

The two names differ in an `r` for an `m`, and the operands in a register for an address.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mirls_backend.tables import Opcode, OperandInfo, RegisterClass, Subtarget
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.widths import memory_operand_bytes
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

# With a bit number in a register, `BT` and its kin reach beyond their address. So they are not here.
_UPDATES = r"AD[CD]|S[BU]B|AND|X?OR|INC|DEC|NEG|NOT|S[AH][LR]|R[CO][LR]|SH[LR]D|BT[CRS](?=\d+[rm]i)"
_UPDATE = lazy_pattern(rf"({_UPDATES})(8|16|32|64)[rm]\w*")
_INTEGER = lazy_pattern(
    rf"({_UPDATES}|BT(?=\d+[rm]i)|CALL|C?CMP|C?TEST|I?MUL|IMULZU|MULX|I?DIV|CMOV|MOV|MOV[SZ]X|AD[CO]X|ANDN|BS[FR]"
    r"|(LZ|TZ|POP)CNT|BEXTRI?|BL[CS][A-Z]+|T1MSKC|TZMSK|BZHI|PDEP|PEXT|RORX|SARX|SH[LR]X|CRC)(8|16|32|64)[_rm]\w*"
)
_NOT_ALIKE = lazy_pattern(r"MMX_.*|V?INSERTPS.*|V?P?(COMPRESS|EXPAND).*|VP?BLENDM.*kz")
"""From memory, `INSERTPS` takes no lane number, and `EXPAND` reads as much as its mask says."""
_SAME_WORK = lazy_pattern(r"_(DB|REV)$")
ELEMENT_BYTES = {"B": 1, "W": 2, "D": 4, "Q": 8}
_ANY_ALIGNMENT = lazy_pattern(r"(MOVUP[SD]|MOVDQU|LDDQU|PCMP[EI]STR[IM]Q?)r\w*")
_ALIGNED_MOVE = lazy_pattern(r"V?MOV(AP[SD]|DQA|NTDQA).*")


class Twins(NamedTuple):
    register_form: Opcode
    memory_form: Opcode
    position: int
    """Of the register that the address stands for."""
    size: int
    """How many bytes the memory form reads. The register form needs no more than its lowest so many."""
    is_broadcast: bool = False
    """Those bytes stand for each element of the register."""

    @property
    def register_class(self) -> RegisterClass:
        register_class = self.register_form.operands[self.position].register_class
        assert register_class is not None
        return register_class


def alignment_demanded(opcode: Opcode, size: int) -> int:
    """The opcode faults unless its address is a multiple of this."""
    is_sse = (
        size == 16
        and encoding.scheme(opcode) == encoding.LEGACY
        and not _ANY_ALIGNMENT.fullmatch(opcode.name)
    )
    return size if is_sse or _ALIGNED_MOVE.fullmatch(opcode.name) else 1


@lru_cache(maxsize=4096)
def loading_twins(tables: Subtarget, opcode: Opcode) -> tuple[Twins, ...]:
    """Of an opcode with no address, one for each input that memory can stand for."""
    name = _SAME_WORK.sub("", opcode.name)
    candidates = [*_respelt(tables, name, "r", "m"), *_respelt(tables, name, "r", "mb")]
    candidates += _respelt(tables, name, "ri", "mib")
    return tuple(twins for other in candidates if (twins := _as_loading(opcode, other)))


@lru_cache(maxsize=4096)
def unfolded_twins(tables: Subtarget, opcode: Opcode) -> Twins | None:
    """Of an opcode that reads or updates memory."""
    pair = _as_updating if opcode.may_store else _as_loading
    for old, new in (("m", "r"), ("mb", "r"), ("mib", "ri")):
        for other in _respelt(tables, opcode.name, old, new):
            if twins := pair(other, opcode):
                return twins
    return None


@lru_cache(maxsize=4096)
def updating_twins(tables: Subtarget, opcode: Opcode) -> Twins | None:
    """Of an opcode with no address. The address stands for its result and for its first input."""
    name = _SAME_WORK.sub("", opcode.name).removesuffix("_ND")
    return next(
        filter(None, (_as_updating(opcode, other) for other in _respelt(tables, name, "r", "m"))), None
    )


def _respelt(tables: Subtarget, name: str, old: str, new: str) -> Iterator[Opcode]:
    for found in re.finditer(old, name):
        if opcode := tables.opcode(name[: found.start()] + new + name[found.end() :]):
            yield opcode


def _as_loading(register_form: Opcode, memory_form: Opcode) -> Twins | None:
    position = encoding.address_start(memory_form)
    if position is None or not memory_form.may_load or memory_form.may_store:
        return None
    own = register_form.operands
    if not register_form.num_defs == memory_form.num_defs <= position < len(own):
        return None
    replaced = own[position].register_class
    if replaced is None or own[position].tied_to is not None:
        return None
    if not _are_alike(register_form, memory_form, [*own[:position], *own[position + 1 :]]):
        return None
    if _INTEGER.fullmatch(register_form.name):
        is_general = replaced.name.startswith("gr")
        return Twins(register_form, memory_form, position, replaced.size_bits // 8) if is_general else None
    # The bit that asks for a broadcast from memory asks a register form to round or to raise no exception.
    if not _is_vector(register_form) or register_form.ts_flags & encoding.EVEX_B:
        return None
    size = memory_operand_bytes(memory_form)
    if size == 1 and memory_form.ts_flags & encoding.EVEX_B:
        return None  # LLVM 19 takes the quadword that `VGF2P8AFFINEQB` broadcasts for a byte.
    return Twins(register_form, memory_form, position, size, memory_form.ts_flags & encoding.EVEX_B != 0)


def _as_updating(register_form: Opcode, memory_form: Opcode) -> Twins | None:
    found, own = _UPDATE.fullmatch(register_form.name), register_form.operands
    is_update = memory_form.may_load and memory_form.may_store and encoding.address_start(memory_form) == 0
    if (
        found
        and is_update
        and register_form.num_defs == 1
        and _are_alike(register_form, memory_form, own[2:])
    ):
        return Twins(register_form, memory_form, 1, int(found[2]) // 8)
    return None


def _are_alike(register_form: Opcode, memory_form: Opcode, kept: Sequence[OperandInfo]) -> bool:
    others = [operand for operand in memory_form.operands if operand.kind != "memory"]
    return (
        not (register_form.may_load or register_form.may_store)
        and [(o.register_class, o.tied_to) for o in kept] == [(o.register_class, o.tied_to) for o in others]
        and set(register_form.implicit_defs) == set(memory_form.implicit_defs)
        and set(register_form.implicit_uses) == set(memory_form.implicit_uses)
    )


def _is_vector(opcode: Opcode) -> bool:
    classes = [operand.register_class.name for operand in opcode.operands if operand.register_class]
    has_vector = any(name.startswith(("vr128", "vr256", "vr512", "fr")) for name in classes)
    return has_vector and encoding.is_encoded(opcode) and not _NOT_ALIKE.fullmatch(opcode.name)
