"""The count, kind and direction of operands. No other check sees an instruction that fails these."""

from mirls_backend.checks.kinds import Phase, any_opcode, operation_check
from mirls_backend.checks.operands.wording import expectation, place, signature
from mirls_backend.facets.roles import Roles
from mirls_backend.model import (
    FrameIndex,
    Instruction,
    McSymbol,
    Metadata,
    Operand,
    RegisterMaskOperand,
    RegisterOperand,
    Target,
)
from mirls_backend.model.changes import InsertOperands
from mirls_backend.model.damage import broken_instruction
from mirls_backend.model.findings import Fix, Report
from mirls_backend.model.place import at_missing_operand, at_operands
from mirls_backend.model.rule import Rule

OPERAND_COUNT = Rule(
    "operand-count",
    "error",
    "An instruction has too few or too many explicit operands.",
    """
    Every operand is written, even one that assembly leaves out: an unused register is `$noreg`.
    Operands are numbered from 0, results included, as in llc's own messages.
    """,
    """
    liveins: $r2d
    $r2l = L $r2d, 0
    """,
)
OPERAND_KIND = Rule(
    "operand-kind",
    "error",
    "A register stands where the opcode takes something else, or the reverse.",
    "The order of operands in MIR often differs from assembly. The opcode's hover shows it.",
    """
    liveins: $r3d
    $r2d = LGHI $r3d
    """,
)
OPERAND_DIRECTION = Rule(
    "operand-direction",
    "error",
    "A result is written as an input, or an input as a result.",
    "Results stand before the `=`, and inputs after the opcode. A store or a compare has no result.",
    "LGHI $r2d, 1",
)

_ALLOWED_IN_EXCESS = (RegisterMaskOperand, Metadata, McSymbol)


@operation_check(any_opcode, Phase.SHAPE)
def check_shape(target: Target, instruction: Instruction, report: Report) -> None:
    opcode, count = instruction.opcode, instruction.operation.explicit_count
    described = len(opcode.operands)
    if count != described and not _check_count(target, instruction, report):
        report.distrust(broken_instruction(instruction))
        return
    # A variadic opcode's last described operand may be of any kind; on some targets it stands for the list.
    checked = described - (opcode.is_variadic and described > opcode.num_defs)
    for index, operand in enumerate(instruction.operands[:checked]):
        if problem := _problem(instruction, index, operand):
            _report_operand(target, instruction, index, problem, report)
            report.distrust(broken_instruction(instruction))


def _problem(instruction: Instruction, index: int, operand: Operand) -> Rule | None:
    """What llc would have against `operand` at `index`."""
    opcode = instruction.opcode
    described = opcode.operands[index]
    if not isinstance(operand, RegisterOperand):
        if index < opcode.num_defs:
            return None if opcode.name == "PATCHPOINT" else OPERAND_KIND
        needs_register = described.kind == "register" and not isinstance(operand, FrameIndex)
        return OPERAND_KIND if needs_register or described.tied_to is not None else None
    if index < opcode.num_defs:
        return None if operand.is_def or described.is_optional_def else OPERAND_DIRECTION
    if described.kind in ("immediate", "pcrel"):
        return OPERAND_KIND
    if operand.is_def and (described.tied_to is not None or not _may_define(instruction, index)):
        return OPERAND_DIRECTION
    return None


def _may_define(instruction: Instruction, index: int) -> bool:
    return instruction.opcode.operands[index].is_optional_def or instruction.opcode.variadic_operands_are_defs


def _report_operand(target: Target, instruction: Instruction, index: int, rule: Rule, report: Report) -> None:
    opcode, operand = instruction.opcode, instruction.operands[index]
    where = place(target, opcode, index)
    if rule is OPERAND_KIND:
        wanted = expectation(target, opcode, index).replace("an operand", "a register")
        message = f"{where} must be {wanted}, but `{operand.text}` is {operand.noun}"
    elif index < opcode.num_defs:
        message = f"{where} is written to, so `{operand.text}` goes before `=`"
    else:
        message = f"{where} is an input, so `{operand.text}` cannot be defined here"
    report.add(rule, (instruction, index), message, help=_usage(target, instruction))


def _usage(target: Target, instruction: Instruction) -> str:
    return f"the form is `{signature(target, instruction.opcode)}`"


def _check_count(target: Target, instruction: Instruction, report: Report) -> bool:
    opcode, operands = instruction.opcode, instruction.operands
    count, described = instruction.operation.explicit_count, len(opcode.operands)
    if count < described:
        has_stand_in = opcode.is_variadic and opcode.num_defs <= count == described - 1 < len(operands)
        if not has_stand_in:
            _report_missing(target, instruction, report)
        return has_stand_in
    if opcode.is_variadic:
        return True
    while count > described and isinstance(operands[count - 1], _ALLOWED_IN_EXCESS):
        count -= 1
    if count > described:
        _report_excess(target, instruction, count, report)
    return count == described


def _misfit(instruction: Instruction, index: int, operand: Operand) -> int:
    """How unlikely it is that `operand` was meant for `index`."""
    if _problem(instruction, index, operand):
        return 3
    described = instruction.opcode.operands[index]
    wanted = described.register_class
    if not isinstance(operand, RegisterOperand):
        return int(wanted is not None and not isinstance(operand, FrameIndex)) + (described.kind == "generic")
    if wanted is None:
        return int(index >= instruction.opcode.num_defs and described.kind != "generic")
    return int(operand.physical is not None and not wanted.contains(operand.physical))


def _report_missing(target: Target, instruction: Instruction, report: Report) -> None:
    opcode = instruction.opcode
    written = instruction.operands[: instruction.operation.explicit_count]
    width = len(opcode.operands) - len(written)

    def misfit(gap: int) -> int:
        return sum(_misfit(instruction, i + width * (i >= gap), operand) for i, operand in enumerate(written))

    gap = min(reversed(range(len(written) + 1)), key=misfit)
    missing = range(gap, gap + width)
    if width == 1:
        message = f"{place(target, opcode, gap)} is missing: expected {expectation(target, opcode, gap)}"
    else:
        message = f"`{opcode.name}` has {len(written)} of its {len(opcode.operands)} operands"
    fixes = []
    if not misfit(gap) and all(Roles.of(target).may_be_absent(opcode, index) for index in missing):
        edit = InsertOperands(instruction, gap, ["$noreg"] * width)
        # A real register may have been forgotten, so somebody has to look.
        fixes = [Fix("add-noreg", "Add `$noreg`", (edit,))] if gap >= opcode.num_defs else []
    span = at_missing_operand(instruction, gap)
    report.add(OPERAND_COUNT, span, message, help=_usage(target, instruction), fixes=fixes)


def _report_excess(target: Target, instruction: Instruction, count: int, report: Report) -> None:
    opcode, written = instruction.opcode, instruction.operands[:count]
    width = count - len(opcode.operands)

    def misfit(start: int) -> int:
        kept = written[:start] + written[start + width :]
        return sum(_misfit(instruction, index, operand) for index, operand in enumerate(kept))

    start = min(reversed(range(len(opcode.operands) + 1)), key=misfit)
    span = at_operands(instruction, start, width)
    first = written[start]
    if isinstance(first, RegisterOperand) and first.is_def and not opcode.num_defs:
        message = f"`{opcode.name}` has no result"
    else:
        described = len(opcode.operands)
        takes = "no operands" if not described else "1 operand" if described == 1 else f"{described} operands"
        message = f"`{opcode.name}` takes {takes}, but has {count}"
    help = _usage(target, instruction)
    if start == len(opcode.operands) and isinstance(first, RegisterOperand) and first.text != "$noreg":
        help += "; a further register must be `implicit` or `implicit-def`"
    report.add(OPERAND_COUNT, span, message, help=help)
