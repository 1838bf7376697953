"""Sub-dword addressing. The values of its selectors are among the limits of immediates."""

from mirls_backend.checks.kinds import instruction_check, operation_check
from mirls_backend.model import Function, Instruction, RegisterOperand, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.place import at_opcode
from mirls_backend.model.rule import Rule
from mirls_backend.targets.amdgpu.isa import SDWA, Isa, encoded_as
from mirls_backend.targets.amdgpu.register_files import VGPR, files_at

SDWA_OPERANDS = Rule(
    "amdgpu-sdwa",
    "error",
    "An SDWA instruction has a form that this GPU lacks.",
    """
    Only GFX8 to GFX10 have SDWA. Its sources are registers, and on GFX8 vector registers. With `dst_unused` 2
    the rest of the result is preserved, so the old value must be an implicit use that is tied to it.
    """,
    """
    liveins: $sgpr0
    $vgpr0 = V_MOV_B32_sdwa 0, $sgpr0, 0, 6, 0, 6, implicit $exec
    """,
    flags="-mtriple=amdgcn -mcpu=fiji",
)

_PRESERVE = 2


@operation_check(encoded_as(SDWA))
def check_sdwa(target: Target, instruction: Instruction, report: Report) -> None:
    isa = Isa.of(target)
    if isa.lacks("sdwa"):
        report.add(SDWA_OPERANDS, at_opcode(instruction), f"{isa.gpu} has no SDWA instructions")
        return
    for index in isa.sources(instruction.opcode):
        operand = instruction.operands[index]
        if not isinstance(operand, RegisterOperand):
            message = f"an SDWA source must be a register, but `{operand.text}` is {operand.noun}"
            report.add(SDWA_OPERANDS, (instruction, index), message)
    if isa.value(instruction, "dst_unused") == _PRESERVE:
        _check_preserved(instruction, isa, report)


def _check_preserved(instruction: Instruction, isa: Isa, report: Report) -> None:
    result = instruction.operands[0].text
    index = next((use for use, definition in instruction.operation.ties.items() if definition == 0), None)
    old = None if index is None else instruction.register(index)
    if index is None or old is None or not old.is_implicit:
        report.add(
            SDWA_OPERANDS,
            (instruction, isa.positions(instruction.opcode)["dst_unused"]),
            f"`dst_unused` {_PRESERVE} preserves the rest of `{result}`, but no implicit use is tied to it",
            help="add the old value, as in `implicit $vgpr0(tied-def 0)`",
        )
    elif old.physical and old.text != result:
        message = f"the preserved register must be the result `{result}`, but is `{old.text}`"
        report.add(SDWA_OPERANDS, (instruction, index), message)


@instruction_check(lambda op, target: op.ts_flags & SDWA and Isa.of(target).lacks("sdwa-scalar"))
def check_vector_sources(function: Function, instruction: Instruction, report: Report) -> None:
    isa = Isa.of(function.target)
    for index in isa.sources(instruction.opcode) if isa.has("sdwa") else ():
        files = files_at(function, instruction, index)
        if files and not files & VGPR:
            name = instruction.operands[index].text
            message = f"on {isa.gpu}, an SDWA source must be a vector register, and `{name}` is not"
            report.add(SDWA_OPERANDS, (instruction, index), message)
