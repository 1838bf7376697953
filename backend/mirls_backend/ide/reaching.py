"""Follows the value in a physical register, overlapping registers included, to its writers and readers."""

from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.analyses.live_registers import is_conditional, units_of
from mirls_backend.analyses.reaching_definitions import definitions_reaching_start, reaching_definitions
from mirls_backend.model import Block, Function, Instruction, RegisterMaskOperand, Target
from mirls_backend.model.place import at_live_in, at_register
from mirls_backend.source.map import SourceMap
from mirls_backend.tables import Register
from mirls_grammar.text import Span


class Touch(NamedTuple):
    """An operand of an instruction, or with no instruction a live-in of the block."""

    block: Block
    instruction: Instruction | None
    position: int
    units: int

    def span(self, source: SourceMap) -> Span:
        """Of the register's name, without flags."""
        if self.instruction is None:
            return source.span(at_live_in(self.block, self.block.live_ins[self.position].register))
        return source.span(at_register((self.instruction, self.position)))


def writers(function: Function, place: Instruction | Block, register: Register) -> list[Touch]:
    """What may have put the value there that the register has before an instruction or a block."""
    if isinstance(place, Block):
        definitions, clobbers, entries = definitions_reaching_start(function, place, register)
    else:
        definitions, clobbers, entries = reaching_definitions(function, place, register)
    masks = [
        touch
        for call in clobbers
        for touch in _writes(function.target, call)
        if call.register(touch.position) is None
    ]
    written = [
        touch
        for each, index in definitions
        for touch in _writes(function.target, each)
        if touch.position == index
    ]
    live_ins = [
        Touch(block, None, index, live_in.register.units)
        for block in entries
        for index, live_in in enumerate(block.live_ins)
    ]
    found = (touch._replace(units=touch.units & register.units) for touch in (*live_ins, *written, *masks))
    return [touch for touch in found if touch.units]


def readers(function: Function, writer: Touch) -> list[Touch]:
    found: dict[Touch, None] = {}
    visited: dict[Block, int] = {}
    pending = [(writer.block, writer.instruction.index + 1 if writer.instruction else 0, writer.units)]
    while pending:
        block, start, units = pending.pop()
        for instruction in block.instructions[start:]:
            for index, operand in instruction.operation.physicals:
                is_read = not (operand.is_def or operand.is_undef)
                if is_read and operand.physical and operand.physical.units & units:
                    found[Touch(block, instruction, index, operand.physical.units)] = None
            units &= ~_overwritten(function.target, instruction)
            if not units:
                break
        for later in function.successors[block]:
            if fresh := units & ~visited.get(later, 0):
                visited[later] = visited.get(later, 0) | fresh
                pending.append((later, 0, fresh))
    return list(found)


def _writes(target: Target, instruction: Instruction) -> Iterator[Touch]:
    """A bundle's head only repeats what its members write. A call's mask writes what the call does not."""
    if instruction.opcode.name == "BUNDLE" and instruction.is_bundled:
        return
    defined = 0
    for index, operand in instruction.operation.physicals:
        if operand.is_def and operand.physical:
            defined |= operand.physical.units
            yield Touch(instruction.block, instruction, index, operand.physical.units)
    for index, mask in enumerate(instruction.operands):
        if isinstance(mask, RegisterMaskOperand):
            clobbered = ~units_of(target.tables, mask.preserved)
            yield Touch(instruction.block, instruction, index, clobbered & ~defined)


def _overwritten(target: Target, instruction: Instruction) -> int:
    units = 0
    for touch in () if is_conditional(instruction) else _writes(target, instruction):
        units |= touch.units
    return units
