"""Runs the checks of each block's end in order, so that the first cause found is the only one reported."""

from mirls_backend.checks.control_flow.successors import check_landing_pads, check_successors
from mirls_backend.checks.control_flow.terminators import check_exit, check_order, hint_needless_jump
from mirls_backend.checks.kinds import function_check
from mirls_backend.facets.branches import Branches
from mirls_backend.model import Block, Function
from mirls_backend.model.terminators import has_broken_end
from mirls_backend.source.diagnostics import Report


@function_check
def check_block_ends(function: Function, report: Report) -> None:
    branches = Branches.of(function.target)
    for block in function.blocks:
        count = len(report)
        if not check_order(block, report) or has_broken_end(block):
            # Successors that were inferred from such an end may not be the ones meant.
            block.has_broken_successors |= not block.successor_lines
        elif _is_trusted(block):
            found = branches.analyze(block)
            if found is None or check_exit(block, found, branches, report):
                check_successors(block, found, report)
            if len(report) == count:
                check_landing_pads(block, report)
                hint_needless_jump(block, branches, report)


def _is_trusted(block: Block) -> bool:
    following = block.next
    return not (block.has_broken_successors or (following and following.has_broken_label))
