"""Text that has no effect: definitions that nothing reads, and blocks that nothing reaches."""

from typing import NamedTuple

from mirls_backend.analyses.dominators import reachable
from mirls_backend.engine import CheckedFile
from mirls_backend.ide.operand_spans import kept_span
from mirls_backend.ide.outline import block_extent
from mirls_backend.model import Block, Function, Site, analysis
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span

_OTHER_WAYS_IN = ("landing-pad", "machine-block-address-taken", "ir-block-address-taken")


class Faded(NamedTuple):
    span: Span
    message: str


def faded(file: CheckedFile) -> list[Faded]:
    return [
        Faded(span.shifted(base), message)
        for base, source in file.functions
        for span, message in _faded(source)
    ]


@analysis
def _faded(source: SourceMap) -> list[Faded]:
    """Nothing while a broken line may be the missing use or branch."""
    function = source.function
    if function.broken.blocks or function.broken.successors:
        return []
    unreachable = _unreachable(function)
    found = [
        Faded(block_extent(source, block), f"no path from the entry leads to `{block}`")
        for block in unreachable
    ]
    for instruction, index in _dead_definitions(function):
        operand = instruction.register(index)
        if operand and not operand.is_implicit and instruction.block not in unreachable:
            span = kept_span(source, (instruction, index))
            found.append(Faded(span, f"nothing reads this value of `{operand.text}`"))
    return sorted(found)


def _unreachable(function: Function) -> set[Block]:
    unreachable = set(function.blocks) - reachable(function)
    pending = [b for b in unreachable if any(attribute in b.attributes for attribute in _OTHER_WAYS_IN)]
    while pending:
        block = pending.pop()
        if block in unreachable:
            unreachable.remove(block)
            pending += function.successors[block]
    return unreachable


def _dead_definitions(function: Function) -> set[Site]:
    dead = {site for block in function.blocks for site in _marked_dead(block)}
    for virtual in function.virtuals.values():
        for user, _ in virtual.uses:
            if not user.opcode.is_debug:
                break
        else:
            dead.update(virtual.definitions)
    return dead


@analysis
def _marked_dead(block: Block) -> list[Site]:
    return [
        (instruction, index)
        for instruction in block.instructions
        for index, operand in (*instruction.operation.physicals, *instruction.operation.virtuals)
        if operand.is_dead and not operand.is_implicit
    ]
