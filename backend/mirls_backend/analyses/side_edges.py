"""Edges that leave a block before its end, or enter one after its start."""

from collections.abc import Callable, Mapping
from functools import partial

from mirls_backend.analyses.dataflow import Fact
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.terminators import is_barrier, named_blocks, terminators


@analysis
def side_exits(function: Function) -> Mapping[Block, Mapping[Block, Instruction]]:
    """By a block, the successors that only an `asm goto` or a call that unwinds leads to, each with that."""
    exits: dict[Block, dict[Block, Instruction]] = {}
    for block in function.blocks:
        if block.is_landing_pad:
            for predecessor in function.predecessors[block]:
                if call := _unwinding_call(predecessor):
                    exits.setdefault(predecessor, {})[block] = call
        if "INLINEASM_BR" in block.opcode_names and (jumps := _jumps(function, block)):
            exits.setdefault(block, {}).update(jumps)
    return exits


def early_transfers(
    function: Function, up_to: Callable[[Instruction, Fact], Fact]
) -> dict[Block, dict[Block, Callable[[Fact], Fact]]]:
    """For the solver. `up_to` takes a fact from the start of a block to just after an instruction."""
    return {
        block: {to: partial(up_to, leaving) for to, leaving in exits.items()}
        for block, exits in side_exits(function).items()
    }


def exit_before(function: Function, instruction: Instruction) -> Instruction | None:
    """An instruction of its block from which control can pass it by."""
    exits = side_exits(function).get(instruction.block, {}).values()
    return next((each for each in exits if each.index < instruction.index), None)


@analysis
def _unwinding_call(block: Block) -> Instruction | None:
    """The last call between two labels, or where they are left out, the last of all."""
    last = labelled = None
    for instruction in block.instructions:
        if instruction.opcode.is_call or instruction.is_inline_asm:
            last = instruction
        elif instruction.opcode.name == "EH_LABEL":
            labelled = last
    return labelled or last


def _jumps(function: Function, block: Block) -> dict[Block, Instruction]:
    ending = terminators(block)
    plain = {to for branch in ending for _, to in named_blocks(function, branch)}
    following = None if ending and is_barrier(ending[-1]) else function.block_after(block)
    return {
        to: instruction
        for instruction in block.instructions
        if instruction.opcode.name == "INLINEASM_BR"
        for _, to in named_blocks(function, instruction)
        if to in function.successors[block]
        and to not in plain
        and not (to is following and len(set(function.successors[block])) == 1)
    }


def entry_label(function: Function, pad: Block) -> Instruction | None:
    """Where the unwinder enters a landing pad. Its other labels come in pairs, around a call."""
    if function.says("hasEHFunclets") or not {"ehfunclet-entry", "ehscope-entry"}.isdisjoint(pad.attributes):
        return None
    labels = [each for each in pad.instructions if each.opcode.name == "EH_LABEL"]
    return labels[0] if len(labels) % 2 else None
