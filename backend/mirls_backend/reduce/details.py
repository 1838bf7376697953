"""The step that removes operands, flags, live-ins and the like from the code that stays."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.model import Block, Instruction, Operand, Operation, RegisterOperand
from mirls_backend.reduce.draft import Draft, DraftBlock, Line, draft_of, with_drafts
from mirls_backend.reduce.parts import Parts
from mirls_backend.reduce.values import Fillers, mend_values
from mirls_backend.source.map import SourceMap

_HINTS = ("killed", "dead", "renamable")


class Detail(NamedTuple):
    owner: Block | Instruction
    kind: Literal["attributes", "weights", "live-in", "flags", "hints", "memory", "trailers", "operand"]
    position: int = 0


def details(checked: CheckedFile) -> Parts[Detail]:
    def without(gone: Sequence[Detail]) -> str:
        return with_drafts(checked, [_without(source, set(gone)) for _, source in checked.functions])

    items = [each for placed in checked.functions for block in placed.function.blocks for each in _of(block)]
    return Parts(items, without, is_screened=True)


def _of(block: Block) -> Iterator[Detail]:
    if block.attributes.keys() - {"ir-block"}:
        yield Detail(block, "attributes")
    if any(weight is not None for weight in block.weights):
        yield Detail(block, "weights")
    yield from (Detail(block, "live-in", position) for position in range(len(block.live_ins)))
    for instruction in block.instructions:
        if not instruction.operation.is_unread:
            yield from _of_instruction(instruction)


def _of_instruction(instruction: Instruction) -> Iterator[Detail]:
    operation, opcode = instruction.operation, instruction.opcode
    if operation.flags:
        yield Detail(instruction, "flags")
    if any(
        isinstance(each, RegisterOperand) and each.flags.intersection(_HINTS) for each in operation.operands
    ):
        yield Detail(instruction, "hints")
    if operation.memory_operands:
        yield Detail(instruction, "memory")
    if operation.trailers:
        yield Detail(instruction, "trailers")
    # These come in pairs or groups.
    is_grouped = instruction.is_phi or instruction.is_inline_asm or opcode.name == "REG_SEQUENCE"
    described = {*opcode.implicit_defs, *opcode.implicit_uses}
    for index in range(
        operation.explicit_count if is_grouped else len(opcode.operands), len(operation.operands)
    ):
        register = instruction.register(index)
        if not (register and register.is_implicit and register.physical in described):
            yield Detail(instruction, "operand", index)


def _without(source: SourceMap, gone: set[Detail]) -> Draft:
    draft, owners = draft_of(source), {detail.owner for detail in gone}
    for block in draft.blocks:
        _strip_block(block, gone)
        for line in block.lines:
            if line.origin in owners:
                _strip_line(line, gone)
    mend_values(draft, Fillers(draft))
    return draft


def _strip_block(block: DraftBlock, gone: set[Detail]) -> None:
    origin = block.origin
    if Detail(origin, "attributes") in gone:
        block.label = re.sub(r" *\(.*\):", ":", block.label)
    if Detail(origin, "weights") in gone:
        block.successors = dict.fromkeys(block.successors)
    listed = enumerate(block.live_ins)
    block.live_ins = [each for position, each in listed if Detail(origin, "live-in", position) not in gone]


def _strip_line(line: Line, gone: set[Detail]) -> None:
    origin, old = line.origin, line.operation

    def stripped(operand: Operand) -> Operand:
        loses_hints = Detail(origin, "hints") in gone
        return (
            operand.with_flags(remove=_HINTS)
            if isinstance(operand, RegisterOperand) and loses_hints
            else operand
        )

    line.operation = Operation.of(
        old.opcode,
        [
            stripped(each)
            for index, each in enumerate(old.operands)
            if Detail(origin, "operand", index) not in gone
        ],
        () if Detail(origin, "memory") in gone else old.memory_operands,
        () if Detail(origin, "flags") in gone else old.flags,
        () if Detail(origin, "trailers") in gone else old.trailers,
    )
