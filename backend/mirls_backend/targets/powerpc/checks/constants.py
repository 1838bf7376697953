"""The low half of a 32-bit constant."""

from mirls_backend.checks.immediates import IMMEDIATE_RANGE
from mirls_backend.checks.kinds import instruction_check, named
from mirls_backend.checks.operands.wording import place
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.model.findings import Report
from mirls_backend.targets.powerpc.immediates import LOW_HALF_OPCODES


@analysis
def _high_halves(function: Function) -> set[int | None]:
    return {other.immediate(1) for other in function.instructions() if other.opcode.name in ("LIS", "LIS8")}


@instruction_check(named(*LOW_HALF_OPCODES), reads_other_blocks=True)
def check_low_half(function: Function, instruction: Instruction, report: Report) -> None:
    value = instruction.immediate(2)
    # Frame lowering writes the whole of a large offset here, after a `LIS` of its high half.
    if value is None or -(2**15) <= value < 2**16 or value >> 16 in _high_halves(function):
        return
    where = place(function.target, instruction.opcode, 2)
    message = f"{where} must fit in 16 bits, but is {value}: it would be encoded as {value & 0xFFFF}"
    report.add(IMMEDIATE_RANGE, (instruction, 2), message)
