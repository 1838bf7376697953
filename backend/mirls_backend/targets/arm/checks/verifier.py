"""What llc's verifier demands of single ARM instructions, the ranges of offsets aside."""

from mirls_backend.checks.immediates import INVALID_IMMEDIATE
from mirls_backend.checks.kinds import named, operation_check
from mirls_backend.checks.operands.shape import OPERAND_KIND
from mirls_backend.checks.operands.wording import place, signature
from mirls_backend.facets.immediates import Immediates
from mirls_backend.model import Instruction, RegisterOperand, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.place import at_opcode
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode
from mirls_backend.targets.arm.immediates import first_immediate, low_word
from mirls_grammar.lazy_pattern import lazy_pattern

SELECTION_PSEUDO = Rule(
    "arm-selection-pseudo",
    "error",
    "A flag-setting pseudo such as `ADDSri` is used, which may not outlive instruction selection.",
    "Use the plain opcode, and define `$cpsr` in its optional operand.",
    """
    liveins: $r0
    $r0 = ADDSri $r0, 1, 14, $noreg, implicit-def $cpsr
    """,
    flags="-mtriple=armv7",
)
THUMB_REGISTER = Rule(
    "arm-thumb-register",
    "error",
    "A 16-bit Thumb instruction has a register that it cannot encode.",
    """
    `tPUSH` takes `$r0` to `$r7` and `$lr`, `tPOP` takes `$r0` to `$r7`, and `tPOP_RET` also takes `$pc`.
    Before ARMv6, `tMOVr` needs `$r8` or a later register on one side.
    """,
    """
    liveins: $r8
    tPUSH 14, $noreg, $r8, implicit-def $sp, implicit $sp
    """,
    flags="-mtriple=thumbv6m",
)

_FLAG_SETTING = lazy_pattern(r"((?:t2?)?(?:AD[CD]|SUB|SBC|RSB|LSL))S(|ri|rr|rs[ir]?|i[38])")
_LOW_REGISTERS = frozenset(f"$r{number}" for number in range(8))
_ALSO_LISTED = {"tPUSH": "$lr", "tPOP": "", "tPOP_RET": "$pc"}
_FIRST_LISTED = 2


@operation_check(lambda opcode, target: _FLAG_SETTING.fullmatch(opcode.name))
def check_selection_pseudo(target: Target, instruction: Instruction, report: Report) -> None:
    name = instruction.opcode.name
    plain = target.tables.opcode(_FLAG_SETTING.sub(r"\1\2", name))
    help = f"write `{signature(target, plain)}`, and define `$cpsr` there" if plain else ""
    report.add(SELECTION_PSEUDO, at_opcode(instruction), f"`{name}` exists only during selection", help=help)


def _is_old_move(opcode: Opcode, target: Target) -> bool:
    return opcode.name == "tMOVr" and target.is_cpu_known and "v6" not in target.tables.features


@operation_check(_is_old_move)
def check_old_move(target: Target, instruction: Instruction, report: Report) -> None:
    high = target.tables.register_class("hgpr")
    registers = [operand.physical for index, operand in instruction.operation.physicals if index < 2]
    if high and not any(register and high.contains(register) for register in registers):
        message = "before ARMv6, `tMOVr` must move to or from one of `$r8` to `$pc`"
        help = "`tMOVSr` moves between low registers, and sets the flags"
        report.add(THUMB_REGISTER, at_opcode(instruction), message, help=help)


@operation_check(named(*_ALSO_LISTED))
def check_register_list(target: Target, instruction: Instruction, report: Report) -> None:
    name = instruction.opcode.name
    also = _ALSO_LISTED[name]
    for index, operand in enumerate(instruction.operands[_FIRST_LISTED:], _FIRST_LISTED):
        is_listed = isinstance(operand, RegisterOperand) and not operand.is_implicit
        if is_listed and operand.text not in _LOW_REGISTERS and operand.text != also:
            message = (
                f"`{name}` takes only `$r0` to `$r7`{f' and `{also}`' if also else ''}, not `{operand.text}`"
            )
            report.add(THUMB_REGISTER, (instruction, index), message)
            return


@operation_check(named("MVE_VMOV_q_rr"))
def check_lane_pair(target: Target, instruction: Instruction, report: Report) -> None:
    lanes = instruction.immediate(4), instruction.immediate(5)
    if lanes not in ((2, 0), (3, 1)):
        message = "the lanes of `MVE_VMOV_q_rr` must be `2, 0` or `3, 1`"
        report.add(INVALID_IMMEDIATE, (instruction, 5 if lanes[0] in (2, 3) else 4), message)


def _verified_offset(opcode: Opcode, target: Target) -> int | None:
    limits = Immediates.of(target).limits(opcode) if opcode.ts_flags & 31 else {}
    return next((index for index, limit in limits.items() if limit.is_verified), None)


@operation_check(_verified_offset)
def check_offset_kind(target: Target, instruction: Instruction, report: Report) -> None:
    """With no number in the offset's place, or one before it, llc holds the wrong number to the range."""
    opcode = instruction.opcode
    offset, taken = _verified_offset(opcode, target), first_immediate(instruction)
    if offset is None or offset == taken:
        return
    value = 0 if taken is None else instruction.immediate(taken) or 0
    if not Immediates.of(target).limits(opcode)[offset].accepts(low_word(value)):
        index, wanted = (
            (taken, "a register") if taken is not None and taken < offset else (offset, "an immediate")
        )
        operand = instruction.operands[index]
        message = f"{place(target, opcode, index)} must be {wanted}, but `{operand.text}` is {operand.noun}"
        report.add(OPERAND_KIND, (instruction, index), message)
