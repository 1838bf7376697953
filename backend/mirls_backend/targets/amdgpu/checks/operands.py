"""What kind of thing may stand in each place."""

from mirls_backend.checks.kinds import named, operation_check
from mirls_backend.checks.operands.shape import OPERAND_KIND
from mirls_backend.checks.operands.wording import place
from mirls_backend.model import FloatImmediate, FrameIndex, Immediate, Instruction, RegisterOperand, Target
from mirls_backend.model.changes import InsertOperands
from mirls_backend.model.findings import Fix, Report
from mirls_backend.model.place import at_opcode
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode
from mirls_backend.tables.versions import AMDGPU_CHECKS_EVERY_SOURCE_SINCE
from mirls_backend.targets.amdgpu.constants import INLINE_WORDS, Constants, Source
from mirls_backend.targets.amdgpu.isa import SALU, SMEM, VALU

INLINE_CONSTANT = Rule(
    "amdgpu-inline-constant",
    "error",
    "An operand that takes only inline constants holds another.",
    f"""
    An inline constant is {INLINE_WORDS}; from GFX8 on, also those of 1/(2π).
    Any other number is a literal, for which this encoding has no room. Move it to a register first.
    """,
    "$vgpr0 = V_WRITELANE_B32 0, 100, undef $vgpr0",
    flags="-mtriple=amdgcn -mcpu=gfx900",
)
EXEC_USE = Rule(
    "amdgpu-exec-use",
    "error",
    "An instruction that works on lanes does not read `$exec`.",
    "Without `implicit $exec`, passes would be free to move it across a change of the active lanes.",
    "V_MOVRELSD_2_B32_e32 undef $vgpr0, undef $vgpr1, implicit $m0",
    flags="-mtriple=amdgcn -mcpu=gfx900",
)

_IGNORE_EXEC = ("V_READLANE_B32", "V_WRITELANE_B32", "SI_RESTORE_S32_FROM_VGPR", "SI_SPILL_S32_TO_VGPR")
_LATE_FORMATS = ("bf16", "v2i16", "v2f16", "v2bf16")


@operation_check(lambda opcode, _: opcode.operands and not opcode.is_target_independent)
def check_operand_kinds(target: Target, instruction: Instruction, report: Report) -> None:
    opcode = instruction.opcode
    for index, (described, operand) in enumerate(zip(opcode.operands, instruction.operands, strict=False)):
        if isinstance(operand, FloatImmediate):
            message = f"{place(target, opcode, index)} takes a floating-point number only as its bits"
            report.add(OPERAND_KIND, (instruction, index), f"{message}, written as an integer")
        elif described.kind == "immediate":
            if not isinstance(operand, (Immediate, FrameIndex)):
                _report_kind(target, instruction, index, "an immediate", report)
        elif described.kind == "target" and not (
            described.register_class and type(operand) is RegisterOperand
        ):
            source = Constants.of(target).source(described)
            if source and _is_verified(source, target):
                _check_source(target, instruction, index, source, report)


def _is_verified(source: Source, target: Target) -> bool:
    if source.takes == "inline" and source.format in _LATE_FORMATS:
        return target.tables.llvm_version >= AMDGPU_CHECKS_EVERY_SOURCE_SINCE
    return source.takes != "literal" and source != ("f16", "only-literal")


def _check_source(
    target: Target, instruction: Instruction, index: int, source: Source, report: Report
) -> None:
    operand = instruction.operands[index]
    if source.takes in ("only-literal", "constant"):
        if not isinstance(operand, (Immediate, FrameIndex)):
            _report_kind(target, instruction, index, "an immediate", report)
    elif not isinstance(operand, Immediate):
        if source.takes == "only-inline":
            _report_kind(target, instruction, index, "an inline constant", report)
        elif not isinstance(operand, RegisterOperand):
            _report_kind(target, instruction, index, "a register or an inline constant", report)
    elif Constants.of(target).is_literal(instruction.opcode, index, operand.value):
        message = f"{place(target, instruction.opcode, index)} has no room for the literal {operand.text}"
        help = f"an inline constant is {'-16 to 64' if source.format == 'i16' else INLINE_WORDS}"
        report.add(INLINE_CONSTANT, (instruction, index), message, help=help)


def _report_kind(target: Target, instruction: Instruction, index: int, wanted: str, report: Report) -> None:
    operand = instruction.operands[index]
    where = place(target, instruction.opcode, index)
    message = f"{where} must be {wanted}, but `{operand.text}` is {operand.noun}"
    report.add(OPERAND_KIND, (instruction, index), message)


@operation_check(named("G_AMDGPU_WAVE_ADDRESS"))
def check_wave_address(target: Target, instruction: Instruction, report: Report) -> None:
    source = instruction.register(1)
    if source is None or source.virtual:
        message = "`G_AMDGPU_WAVE_ADDRESS` reads a physical scalar register, such as the stack pointer"
        report.add(OPERAND_KIND, (instruction, 1), message)


def _may_forget_exec(opcode: Opcode, target: Target) -> bool:
    if opcode.ts_flags & VALU:
        needs_exec = opcode.name not in _IGNORE_EXEC
    else:
        needs_exec = not (
            opcode.is_pre_isel or opcode.is_target_independent or opcode.ts_flags & (SALU | SMEM)
        )
    # The parser has already demanded the opcode's own implicit operands, unless their number is open.
    is_demanded = any(register.name == "exec" for register in opcode.implicit_uses)
    return needs_exec and (opcode.is_call or opcode.is_variadic or not is_demanded)


@operation_check(_may_forget_exec)
def check_exec_use(target: Target, instruction: Instruction, report: Report) -> None:
    for _, operand in instruction.operation.physicals:
        if operand.text == "$exec" and operand.is_implicit and not operand.is_def:
            return
    edit = InsertOperands(instruction, len(instruction.operands), ["implicit $exec"])
    report.add(
        EXEC_USE,
        at_opcode(instruction),
        f"`{instruction.opcode.name}` depends on the active lanes, so it needs `implicit $exec`",
        fixes=[Fix("add-exec", "Add `implicit $exec`", (edit,), is_safe=True)],
    )
