"""Tied operands, and register flags that do not fit their operand."""

from mirls_backend.checks.kinds import Phase, any_opcode, operation_check
from mirls_backend.checks.operands.wording import place
from mirls_backend.model import Instruction, Target
from mirls_backend.model.changes import change_flags
from mirls_backend.model.findings import Fix, Report
from mirls_backend.readers.body.rules import INVALID_OPERAND, OPERAND_TIE


@operation_check(any_opcode, Phase.TIES)
def check_ties_and_flags(target: Target, instruction: Instruction, report: Report) -> None:
    form = instruction.operation
    for use, definition in form.ties.items():
        if message := _tie_problem(target, instruction, use, definition):
            report.add(OPERAND_TIE, (instruction, use), message)
    for index, operand in (*form.virtuals, *form.physicals) if form.template.has_register_flags else ():
        if "debug-use" in operand.flags and (operand.is_def or not instruction.is_debug):
            _report_flag(
                instruction, index, "debug-use", "is only for what a `DBG_` instruction reads", report
            )
        if operand.is_undef and operand.is_def and operand.virtual and not operand.subregister:
            _report_flag(instruction, index, "undef", "on a definition needs a subregister index", report)


def _report_flag(instruction: Instruction, index: int, flag: str, problem: str, report: Report) -> None:
    edit = change_flags(instruction, index, remove=(flag,))
    # With `undef`, it may be the subregister index that was forgotten.
    fix = Fix("remove-flag", f"Remove `{flag}`", (edit,), is_safe=flag != "undef")
    report.add(INVALID_OPERAND, (instruction, index), f"`{flag}` {problem}", fixes=[fix])


def _tie_problem(target: Target, instruction: Instruction, use: int, definition: int) -> str | None:
    opcode = instruction.opcode
    read, written = instruction.register(use), instruction.register(definition)
    if read is None or written is None:
        return None
    if use >= len(opcode.operands):
        if opcode.num_defs > definition and not read.is_implicit:
            return f"a result of `{opcode.name}` can be tied only to an implicit use here"
        return None
    expected = opcode.operands[use].tied_to
    if expected == definition and not (read.physical and written.physical not in (None, read.physical)):
        return None
    where = place(target, opcode, use)
    if expected is None:
        return f"{where} is not tied to anything"
    if expected != definition:
        return f"{where} is tied to operand {expected}, not {definition}"
    return f"{where} is tied to operand {definition}, so it must be `{written.text}` too, not `{read.text}`"
