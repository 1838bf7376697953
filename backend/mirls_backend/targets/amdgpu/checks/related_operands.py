"""Instructions whose operands must agree with each other."""

from mirls_backend.checks.kinds import instruction_check, named, operation_check
from mirls_backend.checks.operands.shape import OPERAND_KIND
from mirls_backend.model import BlockOperand, Function, Instruction, RegisterOperand, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.place import at_opcode
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode
from mirls_backend.tables.versions import AMDGPU_CHECKS_GFX1250_SINCE
from mirls_backend.targets.amdgpu.fields import OP_SEL, OP_SEL_HI
from mirls_backend.targets.amdgpu.isa import SOPK, Isa
from mirls_backend.targets.amdgpu.register_files import SGPR, files_at
from mirls_grammar.lazy_pattern import lazy_pattern

OPERAND_MISMATCH = Rule(
    "amdgpu-operand-mismatch",
    "error",
    "Operands that the instruction links do not agree.",
    """
    `V_DIV_SCALE` scales its numerator or its denominator, so its first source repeats one of the others.
    `V_MOVRELS` and `V_MOVRELD` index into a tuple, which must follow the opcode's own implicit operands. From
    GFX12 on, packed 32-bit and 64-bit arithmetic cannot select the upper half of a scalar source.
    """,
    """
    liveins: $vgpr1, $m0
    $vgpr0 = V_MOVRELS_B32_e32 $vgpr1, implicit $m0, implicit $exec
    """,
    flags="-mtriple=amdgcn -mcpu=fiji",
)

_PACKED_WORDS = lazy_pattern(r"V_PK_\w+_(F32|F64|U64)")


@operation_check(named("V_DIV_SCALE_F32_e64", "V_DIV_SCALE_F64_e64"))
def check_division_scale(target: Target, instruction: Instruction, report: Report) -> None:
    positions = Isa.of(target).sources(instruction.opcode)
    names = [operand.text for operand in map(instruction.register, positions) if operand]
    if len(names) == 3 and names[0] not in names[1:]:
        message = f"the value to scale must be the denominator `{names[1]}` or the numerator `{names[2]}`"
        report.add(OPERAND_MISMATCH, (instruction, positions[0]), message)


@operation_check(named("V_MOVRELS_B32_e32", "V_MOVRELS_B32_e64", "V_MOVRELD_B32_e32", "V_MOVRELD_B32_e64"))
def check_relative_move(target: Target, instruction: Instruction, report: Report) -> None:
    opcode = instruction.opcode
    writes = "MOVRELD" in opcode.name
    first_extra = len(opcode.operands) + len(opcode.implicit_uses)
    index = Isa.of(target).positions(opcode)["vdst" if writes else "src0"]
    element, whole = instruction.register(index), instruction.register(first_extra + writes)
    if whole is None or (writes and instruction.operation.ties.get(first_extra + 1) != first_extra):
        wanted = "an `implicit-def` and a tied `implicit` use" if writes else "an `implicit` use"
        message = (
            f"after its own implicit operands, `{opcode.name}` needs {wanted} of the tuple that it indexes"
        )
        report.add(OPERAND_MISMATCH, at_opcode(instruction), message)
    elif element and (whole.is_def or not _is_part_of(element, whole)):
        message = f"`{element.text}` must be a subregister of the tuple that is read, which `{whole}` names"
        report.add(OPERAND_MISMATCH, (instruction, index), message)


def _is_part_of(part: RegisterOperand, whole: RegisterOperand) -> bool:
    if part.physical is None:
        return part.subregister is not None and part.text == whole.text
    outer = whole.physical
    return bool(outer and outer is not part.physical and outer.with_subregisters & part.physical.bit)


@operation_check(lambda opcode, _: opcode.ts_flags & SOPK and opcode.is_branch)
def check_branch_target(target: Target, instruction: Instruction, report: Report) -> None:
    for index in Isa.of(target).among(instruction.opcode, "simm16"):
        operand = instruction.operands[index]
        if not isinstance(operand, BlockOperand):
            message = (
                f"`{instruction.opcode.name}` branches to a block, but `{operand.text}` is {operand.noun}"
            )
            report.add(OPERAND_KIND, (instruction, index), message)


def _reads_half_of_scalars(opcode: Opcode, target: Target) -> bool:
    is_checked = target.tables.llvm_version >= AMDGPU_CHECKS_GFX1250_SINCE
    return is_checked and bool(_PACKED_WORDS.fullmatch(opcode.name)) and Isa.of(target).generation >= 12


@instruction_check(_reads_half_of_scalars)
def check_packed_scalars(function: Function, instruction: Instruction, report: Report) -> None:
    isa = Isa.of(function.target)
    for number, index in enumerate(isa.sources(instruction.opcode)):
        selects_high = isa.value(instruction, f"src{number}_modifiers") & (OP_SEL | OP_SEL_HI)
        if selects_high and files_at(function, instruction, index) == SGPR:
            message = f"on {isa.gpu}, the modifiers of a scalar source cannot select its high half"
            report.add(OPERAND_MISMATCH, (instruction, index), message)
