"""Values that do not survive an edge from the middle of a block, or into the middle of one."""

from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.model import Function
from mirls_backend.model.findings import Report


@function_check(Phase.FLOW, lambda has: has.several_blocks)
def check_side_edges(function: Function, report: Report) -> None:
    for block in function.blocks:
        if "landing-pad" in block.attributes or "INLINEASM_BR" in block.opcode_names:
            from mirls_backend.checks.liveness._side_edges import report_lost_values

            report_lost_values(function, report)
            return
