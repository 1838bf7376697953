"""Mends a draft's branches, successors and PHIs after blocks or instructions have gone."""

from collections import defaultdict

from mirls_backend.model import Block, BlockOperand, Function, Operand
from mirls_backend.reduce.draft import Draft, DraftBlock, Line
from mirls_backend.reduce.values import Fillers


def mend_edges(draft: Draft, fillers: Fillers) -> None:
    function = draft.source.function
    heirs = _heirs(function, {block.origin for block in draft.blocks})
    for block, following in draft.with_following():
        _redirect(block, heirs)
        _mend_successors(function, block, following, heirs)
    draft.replaced_blocks = {
        number: draft.blocks[0].number if heir is None else heir
        for number, heir in heirs.items()
        if heir != number
    }
    predecessors = defaultdict(list)
    for block in draft.blocks:
        for number in block.successors:
            predecessors[number].append(block.number)
    for block in draft.blocks:
        if not predecessors[block.number]:
            block.keep(lambda line: not line.origin.is_phi)
        for line in block.lines:
            if line.origin.is_phi:
                _mend_phi(line, predecessors[block.number], fillers)


def _heirs(function: Function, kept: set[Block]) -> dict[int, int | None]:
    """For each block, the nearest one that stays among those that it leads to."""
    heirs: dict[int, int | None] = {block.number: None for block in function.blocks}
    reached = [block for block in function.blocks if block in kept]
    heirs |= {block.number: block.number for block in reached}
    for block in reached:
        for earlier in () if block.is_landing_pad else function.predecessors[block]:
            if heirs[earlier.number] is None:
                heirs[earlier.number] = heirs[block.number]
                reached.append(earlier)
    return heirs


def _redirect(block: DraftBlock, heirs: dict[int, int | None]) -> None:
    def redirected(operand: Operand) -> Operand:
        if not isinstance(operand, BlockOperand):
            return operand
        heir = heirs.get(operand.number)
        return operand if heir is None or heir == operand.number else BlockOperand(heir)

    block.keep(lambda line: all(heirs.get(number, number) is not None for number in line.named_blocks()))
    for line in block.lines:
        if line.named_blocks():
            line.set_operands([*map(redirected, line.operation.operands)])


def _mend_successors(
    function: Function, block: DraftBlock, following: DraftBlock | None, heirs: dict[int, int | None]
) -> None:
    old = block.origin
    ends = [line.origin for line in block.lines if line.origin.opcode.is_terminator]
    if (
        all(heirs.get(number) == number for number in block.successors)
        and len(ends) == sum(each.opcode.is_terminator for each in old.instructions)
        and function.block_after(old) is (following and following.origin)
    ):
        return
    named = [number for line in block.lines for number in line.named_blocks()]
    is_indirect = any(each.opcode.is_indirect_branch for each in ends)
    new = [
        heir
        for each in function.successors[old]
        if (is_indirect or each.is_landing_pad) and (heir := heirs[each.number]) is not None
    ]
    new += named
    if following and block.successors and not (block.ends_in_barrier or following.origin.is_landing_pad):
        new.append(following.number)
    if set(new) != block.successors.keys():
        block.successors = dict.fromkeys(new)


def _mend_phi(line: Line, predecessors: list[int], fillers: Fillers) -> None:
    old = line.operation.operands
    pairs = zip(old[1::2], old[2::2], strict=False)
    values = {origin.number: value for value, origin in pairs if isinstance(origin, BlockOperand)}
    defined = line.origin.register(0)
    if defined is None or not defined.virtual or values.keys() == set(predecessors):
        return
    operands = [old[0]]
    for number in predecessors:
        operands += values.get(number) or fillers.like(defined.virtual), BlockOperand(number)
    line.set_operands(operands)
