"""Where the value in a physical register comes from."""

from mirls_backend.analyses.live_registers import is_conditional, masks_of
from mirls_backend.model import Block, Function, Instruction, Site
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


class Origins(NamedTuple):
    definitions: list[Site]
    """The operands that last wrote some part of it, on some path."""
    clobbers: list[Instruction]
    """The calls that last destroyed it, on some path."""
    entries: list[Block]
    """The blocks with no predecessor, or the entry, whose start some part of it comes from."""


def reaching_definitions(function: Function, instruction: Instruction, register: Register) -> Origins:
    """Of the value that the register has just before the instruction."""
    return _search(function, instruction.block, instruction.index, register)


def definitions_reaching_start(function: Function, block: Block, register: Register) -> Origins:
    return _search(function, block, 0, register)


def _search(function: Function, start: Block, end: int, register: Register) -> Origins:
    definitions: dict[Site, None] = {}
    clobbers: dict[Instruction, None] = {}
    entries: dict[Block, None] = {}
    searched: dict[Block, int] = {}
    pending = [(start, end, register.units)]
    while pending:
        block, end, units = pending.pop()
        for instruction in reversed(block.instructions[:end]):
            written = 0
            for index, operand in instruction.operation.physicals:
                if operand.is_def and operand.physical and operand.physical.units & units:
                    definitions[instruction, index] = None
                    written |= operand.physical.units
            if any(not mask & register.with_subregisters for mask in masks_of(instruction.operation)):
                if not written:
                    clobbers[instruction] = None
                written = units
            if written and not is_conditional(instruction):
                units &= ~written
                if not units:
                    break
        if units and (function.positions[block] == 0 or not function.predecessors[block]):
            entries[block] = None
        for predecessor in function.predecessors[block]:
            if new := units & ~searched.get(predecessor, 0):
                searched[predecessor] = searched.get(predecessor, 0) | new
                pending.append((predecessor, len(predecessor.instructions), new))
    return Origins(
        sorted(definitions, key=lambda site: (function.positions[site[0].block], site[0].index)),
        [*clobbers],
        [*entries],
    )
