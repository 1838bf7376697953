"""Physical registers followed through each block, by its `liveins:` and the flags, as llc's verifier does."""

from typing import NamedTuple

from mirls_backend.analyses.register_effects import is_covered, listed_live_ins, steps
from mirls_backend.analyses.special_registers import pristine_registers, reserved_registers
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.tables import Register


class Read(NamedTuple):
    instruction: Instruction
    operand_index: int
    register: Register


class PhysicalLiveness(NamedTuple):
    live_out: dict[Block, int]
    undefined: list[Read]
    """No part of the register is live. In the order of the text."""
    partial: list[tuple[Read, int]]
    """The register was not defined as a whole. Each comes with what is live there."""


@analysis
def physical_liveness(function: Function) -> PhysicalLiveness:
    result = PhysicalLiveness({}, [], [])
    pristine = pristine_registers(function)
    reserved = 0
    for block, block_steps in steps(function).items():
        live = listed_live_ins(function, block) | pristine
        for instruction, (reads, stays_live, becomes_live, _, _, _) in block_steps:
            for index, register in reads:
                if live & register.bit:
                    continue
                reserved = reserved or reserved_registers(function).maybe
                if reserved & register.bit or is_covered(instruction.operation, register):
                    continue
                if live & register.with_subregisters:
                    result.partial.append((Read(instruction, index, register), live))
                else:
                    result.undefined.append(Read(instruction, index, register))
            if stays_live != -1:
                live &= stays_live
            if becomes_live:
                live |= becomes_live
        result.live_out[block] = live
    return result
