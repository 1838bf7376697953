"""Values that are overwritten on the way to their use, by something that is not meant to make a new one."""

from mirls_backend.checks.kinds import Phase, function_check, instruction_check
from mirls_backend.facets.hidden_writes import HiddenWrites
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.findings import Report


@instruction_check(lambda opcode, target: HiddenWrites.of(target).may_hide(opcode), reads_other_blocks=True)
def check_hidden_writes(function: Function, instruction: Instruction, report: Report) -> None:
    from mirls_backend.checks.liveness._overwrites import report_hidden_write

    report_hidden_write(function, instruction, report)


@function_check(Phase.FLOW, lambda has: not has.virtuals)
def check_restores(function: Function, report: Report) -> None:
    if not function.broken.instructions and (function.frame.objects or any(map(_epilogue, function.blocks))):
        from mirls_backend.checks.liveness._overwrites import report_early_restores

        report_early_restores(function, report)


@analysis
def _epilogue(block: Block) -> bool:
    return any("frame-destroy" in each.operation.template.flags for each in block.instructions)
