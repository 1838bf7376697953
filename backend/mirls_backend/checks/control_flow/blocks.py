"""Runs the checks of each block's end in order, so that the first cause found is the only one reported."""

from collections.abc import Collection

from mirls_backend.checks.control_flow.successors import check_landing_pads, check_successors
from mirls_backend.checks.control_flow.terminators import check_exit, check_order, hint_needless_jump
from mirls_backend.checks.kinds import Phase, blocks_check
from mirls_backend.facets.branches import Branches, Exit
from mirls_backend.model import Block, Function
from mirls_backend.model.damage import broken_end
from mirls_backend.model.findings import Report
from mirls_backend.model.terminators import has_broken_end


@blocks_check(Phase.BLOCK_ENDS)
def check_block_ends(function: Function, blocks: Collection[Block], report: Report) -> None:
    branches = Branches.of(function.target)
    for block in blocks:
        if _is_dead_end(function, block):
            continue
        count = len(report)
        if not check_order(function, block, report) or has_broken_end(function, block):
            report.distrust(broken_end(block))
        elif _is_trusted(function, block):
            found = branches.analyze(function, block)
            is_plain = found is not None and _leads_where_listed(function, block, found, branches)
            if not is_plain and (found is None or check_exit(function, block, found, branches, report)):
                check_successors(function, block, found, report)
            if len(report) == count:
                check_landing_pads(function, block, report)
                hint_needless_jump(function, block, branches, report)


def _is_dead_end(function: Function, block: Block) -> bool:
    """It is sound, and nothing in it ends it or leads anywhere."""
    if function.successors[block] or block in function.broken.blocks:
        return False
    for instruction in block.instructions:
        opcode = instruction.opcode
        if opcode.is_terminator or opcode.is_barrier or opcode.is_branch:
            return False
    return "INLINEASM_BR" not in block.opcode_names


def _leads_where_listed(function: Function, block: Block, found: Exit, branches: Branches) -> bool:
    """For the usual ends, which have no bundle. False is no proof of the opposite."""
    if not block.instructions or "INLINEASM_BR" in block.opcode_names:
        return False
    last, listed = block.instructions[-1], function.successors[block]
    if last.is_inside_bundle or last.opcode.is_barrier == found.falls_through:
        return False
    if found.taken is None:
        return not listed or listed == [function.block_after(block)]
    taken = branches.destination(function, found.taken)
    if not found.is_conditional:
        return listed == [taken] and found.otherwise is None
    other = (
        branches.destination(function, found.otherwise) if found.otherwise else function.block_after(block)
    )
    return taken is not other and listed in ([taken, other], [other, taken])


def _is_trusted(function: Function, block: Block) -> bool:
    following = function.block_after(block)
    return not (block in function.broken.successors or (following and following in function.broken.labels))
