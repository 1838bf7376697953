"""The hover text of an X86 opcode."""

import re

from mirls_backend.facets.descriptions import Descriptions, OperandWords, Usage
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding, expansions, mnemonics
from mirls_backend.targets.x86.slots import shape_of, slots_of
from mirls_backend.targets.x86.summaries import Reading, reading_of
from mirls_backend.targets.x86.summaries.roles import ROLES

_ORDINALS = ("first", "second", "third", "fourth")
_RESULT = OperandWords("result", "`dst`, the destination register")
_ROUNDING = OperandWords(
    "rounding", "`rc`, the rounding mode for this instruction alone, in place of `$mxcsr`'s"
)
_PASSTHRU = OperandWords("passthru", "`src0`, the source that is merged in where the mask is clear")
_ADDRESS = (
    OperandWords("base", "the base of the address"),
    OperandWords("scale", "what the index is multiplied by"),
    OperandWords("index", "the register that is scaled and added to the address"),
    OperandWords("displacement", "the constant offset that is added to the address"),
    OperandWords("segment", "the segment register that overrides the usual one"),
)
_KINDS = {"g": "reg", "v": "reg", "r": "reg", "k": "mask", "t": "tile", "m": "mem", "i": "imm"}
_MARKS = {
    "_ND": "new destination",
    "_NF": "no flags",
    "_EVEX": "EVEX",
    "_REV": "other encoding",
    "_NOREX": "no REX",
    "_Int": "whole register",
    "LOCK_": "atomic",
}


class X86Descriptions(Descriptions):
    def summary(self, opcode: Opcode) -> str:
        return "" if opcode.is_target_independent else reading_of(opcode).sentence

    def operands(self, opcode: Opcode) -> tuple[OperandWords, ...]:
        plain = super().operands(opcode)
        if opcode.is_target_independent or not (reading := reading_of(opcode)).sentence:
            return plain
        slots = reading.slots
        words = {index: ROLES.get(reading.roles.get(index, ""), _RESULT) for index in range(opcode.num_defs)}
        words |= {index: _input(opcode, reading, index) for index in slots.inputs}
        if slots.address is not None:
            words |= dict(enumerate(_ADDRESS, slots.address))
        others = ((slots.mask, _mask(opcode)), (slots.passthru, _PASSTHRU), (slots.rounding, _ROUNDING))
        words |= {index: each for index, each in others if index is not None}
        return tuple(words.get(index, default) for index, default in enumerate(plain))

    def expansion(self, opcode: Opcode) -> str:
        return expansions.expansion(opcode)

    def form(self, opcode: Opcode) -> str:
        if not encoding.is_encoded(opcode):
            return "" if opcode.is_pre_isel else "pseudo"
        slots, flags = slots_of(opcode), opcode.ts_flags
        if encoding.is_vector(opcode):
            is_scalar = reading_of(opcode).is_scalar
            size = (
                ""
                if opcode.name[0] == "K"
                else "scalar"
                if is_scalar
                else f"{encoding.vector_bits(opcode)}-bit"
            )
            size += " EVEX" * (encoding.scheme(opcode) == encoding.EVEX and size not in ("", "512-bit"))
            extra = (
                "rounding" if slots.rounding is not None else "sae" if slots.address is None else "broadcast"
            )
        else:
            width = re.search(r"[A-Z_](8|16|32|64)(?![0-9A-Z])", opcode.name.replace("LEA64_", "LEA"))
            size, extra = f"{width[1]}-bit" if width else "", ""
        results, inputs = (
            " ".join(map(_KINDS.__getitem__, side)) for side in shape_of(opcode, slots).split("=")
        )
        parts = (
            size,
            " ← ".join(filter(None, (results, inputs))) if not opcode.is_branch else "",
            extra if flags & encoding.EVEX_B else "",
            "zero-masked" if flags & encoding.ZEROING else "masked" if slots.mask is not None else "",
            *(words for mark, words in _MARKS.items() if mark in opcode.name),
        )
        return ", ".join(filter(None, parts))

    def mnemonics(self, opcode: Opcode) -> tuple[str, ...]:
        return mnemonics.mnemonics(opcode)

    def usage(self, opcode: Opcode) -> Usage:
        return mnemonics.usage(opcode)


def _mask(opcode: Opcode) -> OperandWords:
    effect = ", and zeroes the others" if opcode.ts_flags & encoding.ZEROING else ""
    return OperandWords("mask", f"the write mask, whose set bits select elements{effect}")


def _input(opcode: Opcode, reading: Reading, index: int) -> OperandWords:
    name, operand = reading.names[index], opcode.operands[index]
    role = ROLES.get(reading.roles.get(index, ""), OperandWords())
    if role.name:
        purpose = role.purpose
    else:
        place = dict(zip(("src1", "src2", "src3", "src4"), _ORDINALS, strict=True)).get(name)
        purpose = ", ".join(filter(None, (f"the {place} source" if place else "the source", role.purpose)))
        purpose += ", an immediate" if operand.kind == "immediate" else ""
    if operand.kind == "immediate" and encoding.immediate_format(opcode) == encoding.SIGNED_IMM32:
        purpose += ", which is sign-extended from 32 bits"
    if operand.tied_to is not None:
        purpose += "; it shares its register with the result"
    return OperandWords(name, purpose)
