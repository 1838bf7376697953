"""Physical registers followed through each block, by its `liveins:` and the flags, as llc's verifier does."""

from mirls_backend.analyses.register_effects import Step, is_covered, listed_live_ins, sound_steps, steps
from mirls_backend.analyses.special_registers import always_reserved, pristine_registers, reserved_registers
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.memo import analysis_given
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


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
    given, broken = (pristine_registers(function), always_reserved(function)), function.broken
    damaged = {*broken.blocks, *broken.live_ins, *broken.labels}
    for block in function.blocks:
        if block in damaged:
            live_out, lacking = _follow(steps(function)[block], listed_live_ins(function, block), *given)
        else:
            live_out, lacking = _follow_sound(block, given)
        result.live_out[block] = live_out
        for read, live in lacking:
            if read.register.bit & reserved_registers(function).maybe:
                continue
            if live & read.register.with_subregisters:
                result.partial.append((read, live))
            else:
                result.undefined.append(read)
    return result


@analysis_given
def _follow_sound(block: Block, given: tuple[int, int]) -> tuple[int, list[tuple[Read, int]]]:
    listed = 0
    for live_in in block.live_ins:
        listed |= live_in.register.with_subregisters
    return _follow(sound_steps(block), listed, *given)


def _follow(
    block_steps: list[Step], listed: int, pristine: int, reserved: int
) -> tuple[int, list[tuple[Read, int]]]:
    """What is live at the end, and the reads of registers that are not wholly live, each with what is."""
    live, lacking = listed | pristine, []
    for instruction, effect in block_steps:
        for index, register in effect.reads:
            bit = register.bit
            if not (bit & reserved or bit & live or is_covered(instruction.operation, register)):
                lacking.append((Read(instruction, index, register), live))
        if effect.stays_live != -1:
            live &= effect.stays_live
        if effect.becomes_live:
            live |= effect.becomes_live
    return live, lacking
