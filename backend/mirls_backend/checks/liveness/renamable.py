"""`renamable` on a register that no pass may replace."""

from mirls_backend.analyses.register_effects import is_renamable, steps
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.checks.liveness.repairs import also_read
from mirls_backend.checks.liveness.rules import RENAMABLE_RESERVED_REGISTER
from mirls_backend.model import Function, Site
from mirls_backend.model.changes import change_flags
from mirls_backend.model.findings import Fix, Report
from mirls_backend.tables import Register


@function_check(Phase.FLOW)
def check_renamable(function: Function, report: Report) -> None:
    wrong: dict[Register, list[Site]] = {}
    for block_steps in steps(function).values():
        for instruction, effect in block_steps:
            if effect.renamable and (reserved := effect.renamable & reserved_registers(function).surely):
                for index, operand in instruction.operation.physicals:
                    if (
                        operand.physical
                        and operand.physical.bit & reserved
                        and is_renamable(instruction.operation, operand)
                    ):
                        wrong.setdefault(operand.physical, []).append((instruction, index))
    for register, sites in wrong.items():
        tables = function.target.tables
        is_frame_pointer = register.bit & tables.reserved_with_frame_pointer & ~tables.reserved
        reason = "as this function's frame pointer" if is_frame_pointer else "here"
        edits = tuple(change_flags(*site, remove=("renamable",)) for site in sites)
        report.add(
            RENAMABLE_RESERVED_REGISTER,
            sites[0],
            f"`${register.name}` is reserved {reason}, so it cannot be `renamable`",
            related=[place._replace(message="marked here too") for place in also_read(sites[1:])],
            fixes=[Fix("remove-renamable", f"Remove `renamable` from `${register.name}`", edits)],
        )
